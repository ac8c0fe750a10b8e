package dev.relmatch.run;

import dev.relmatch.suite.InputException;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.suite.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a JSON Lines file of a run directory, and reports any parse error as a corrupt run. */
final class JsonLinesReader implements AutoCloseable {
  private final Path file;
  private final BufferedReader reader;
  private @Nullable String nextLine;
  private int lineNumber;
  private int consumedLineCount;
  private long charactersRead;

  JsonLinesReader(Path file) {
    this.file = file;
    try {
      this.reader = TextFile.open(file);
      this.nextLine = reader.readLine();
    } catch (IOException e) {
      throw InputException.of("Cannot read " + file, e);
    }
  }

  boolean hasNext() {
    return nextLine != null;
  }

  <T> T next(Function<JsonNode, T> decoder) {
    T value = peek(decoder);
    skip();
    return value;
  }

  /** Decodes the next line without consuming it. */
  <T> T peek(Function<JsonNode, T> decoder) {
    lineNumber = consumedLineCount + 1;
    if (nextLine == null) {
      throw createCorruptionError("unexpected end of file");
    }
    try {
      return decoder.apply(JsonTree.read(nextLine));
    } catch (JacksonException e) {
      throw createCorruptionError(JsonTree.describeError(e));
    } catch (IllegalArgumentException | InputException e) {
      throw createCorruptionError(String.valueOf(e.getMessage()));
    }
  }

  void skip() {
    consumedLineCount++;
    charactersRead += nextLine == null ? 0 : nextLine.length();
    try {
      nextLine = reader.readLine();
    } catch (IOException e) {
      throw InputException.of("Cannot read " + file, e);
    }
  }

  long getCharactersRead() {
    return charactersRead;
  }

  InputException createCorruptionError(String reason) {
    return new InputException(
        file
            + ":"
            + lineNumber
            + ": "
            + reason
            + ". The run is corrupt; recreate it with eval --overwrite");
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw InputException.of("Cannot read " + file, e);
    }
  }
}
