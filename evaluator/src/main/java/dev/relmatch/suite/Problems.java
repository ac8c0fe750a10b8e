package dev.relmatch.suite;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Collects input errors, so that they are reported together. */
public final class Problems {
  private static final int MAX_MESSAGES = 30;

  private final Map<String, Occurrences> byMessage = new LinkedHashMap<>();
  private int totalCount;

  /**
   * Records an error; {@code line} is 0 for a directory. A repeated {@code message} is listed once,
   * with its first locations.
   */
  public void add(Path file, long line, String message) {
    add(line == 0 ? file.toString() : file + ":" + line, message);
  }

  /** Records an error at a {@code location} without a line number, such as a whole file. */
  public void add(String location, String message) {
    totalCount++;
    if (byMessage.containsKey(message) || byMessage.size() < MAX_MESSAGES) {
      byMessage.computeIfAbsent(message, _ -> new Occurrences(location)).add(location);
    }
  }

  /** Records an I/O error that ended the reading of {@code file}. */
  public void add(Path file, IOException failure) {
    boolean isEncodingError = failure instanceof CharacterCodingException;
    add(
        isEncodingError ? TextFile.locateEncodingError(file) : file.toString(),
        InputException.describeFailure(failure));
  }

  public int getCount() {
    return totalCount;
  }

  public boolean isEmpty() {
    return totalCount == 0;
  }

  /** Throws an {@link InputException} that lists the problems, if there are any. */
  public void throwIfAny() {
    if (isEmpty()) {
      return;
    }
    var text = new StringJoiner("\n  ");
    if (totalCount > 1) {
      text.add("The input has " + totalCount + " problems:");
    }
    int listedCount = 0;
    for (Map.Entry<String, Occurrences> problem : byMessage.entrySet()) {
      text.add(problem.getValue().formatMessage(problem.getKey()));
      listedCount += problem.getValue().count;
    }
    if (listedCount < totalCount) {
      text.add("and " + (totalCount - listedCount) + " more");
    }
    throw new InputException(text.toString());
  }

  private static final class Occurrences {
    private static final int MAX_LOCATIONS = 4;

    private final String firstLocation;
    private final StringJoiner otherLocations = new StringJoiner(", ");
    private int count;

    Occurrences(String firstLocation) {
      this.firstLocation = firstLocation;
    }

    void add(String location) {
      if (++count > 1 && count <= MAX_LOCATIONS) {
        otherLocations.add(location);
      }
    }

    String formatMessage(String message) {
      String overflowSuffix =
          count > MAX_LOCATIONS ? " and " + (count - MAX_LOCATIONS) + " more" : "";
      return firstLocation
          + ": "
          + message
          + (count > 1 ? "\n    also at " + otherLocations + overflowSuffix : "");
    }
  }
}
