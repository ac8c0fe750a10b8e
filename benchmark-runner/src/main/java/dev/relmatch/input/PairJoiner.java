package dev.relmatch.input;

import com.google.common.base.Ascii;
import dev.relmatch.reply.FinalAnswer;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.JsonRecords;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.Records;
import dev.relmatch.suite.SuitePair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines a gold, its prediction and its metadata into one pair, and validates that their db_ids
 * and questions match.
 */
final class PairJoiner implements AutoCloseable {
  private static final int MAX_DB_ID_LENGTH = 100;

  private final Path goldFile;
  private final Path predictionFile;
  private final @Nullable Path metadataFile;
  private final @Nullable Records metadataRecords;
  private final Problems problems;
  private final Consumer<SuitePair> action;
  private final Set<String> ids = new HashSet<>();
  private final Set<String> dbIds = new HashSet<>();

  /**
   * Maps the token after a prediction's last tab to its first line number. A token is SQL unless it
   * is a db_id.
   */
  private final Map<String, Long> trailingTokenLines = new LinkedHashMap<>();

  /** Null unless the golds are a directory, whose files have no order. */
  private @Nullable Map<String, SuitePair> metadataById;

  private int position;
  private int metadataCount;

  PairJoiner(
      Path goldFile,
      Path predictionFile,
      @Nullable Path metadataFile,
      Problems problems,
      Consumer<SuitePair> action) {
    this.goldFile = goldFile;
    this.predictionFile = predictionFile;
    this.metadataFile = metadataFile;
    this.problems = problems;
    this.action = action;
    try {
      this.metadataRecords = metadataFile == null ? null : JsonRecords.open(metadataFile, problems);
    } catch (IOException e) {
      throw InputException.of("Cannot read " + metadataFile, e);
    }
    if (Files.isDirectory(goldFile)) {
      Map<String, SuitePair> index = new HashMap<>();
      readRemainingMetadata(metadata -> index.put(metadata.id(), metadata));
      metadataById = index;
    }
  }

  /** Passes the next pair to {@code action}. A null {@code prediction} is treated as empty. */
  void joinPair(InputEntry gold, @Nullable InputEntry prediction) {
    int index = position++;
    SuitePair metadata = metadataById == null ? readMetadata() : metadataById.get(gold.getId());
    SuitePair pair = gold.partialPair();
    if (pair == null) {
      return;
    }
    try {
      if (!isSameDatabase(pair, metadata)) {
        throw new InputException(
            "the record at index " + index + " of " + metadataFile + " has another db_id");
      }
      pair = metadata == null ? pair : pair.withDefaultsFrom(metadata);
      String id = pair.id().isEmpty() ? Integer.toString(index) : pair.id();
      // BIRD's mini-dev repeats some questions, ids included.
      while (!ids.add(id)) {
        id += "#" + index;
      }
      action.accept(withPrediction(pair.withId(id), prediction));
    } catch (InputException e) {
      problems.add(goldFile, gold.line(), String.valueOf(e.getMessage()));
    }
  }

  /**
   * Runs the checks that need the complete input: trailing db_ids and the metadata record count.
   */
  void validateEndOfInput() {
    trailingTokenLines.forEach((token, line) -> {
      if (dbIds.contains(token)) {
        reportDbIdMismatch(line);
      }
    });
    readRemainingMetadata(_ -> {});
    if (metadataFile != null && metadataById == null && metadataCount != position) {
      problems.add(
          metadataFile.toString(),
          "it has " + metadataCount + " records, but " + goldFile + " has " + position + " golds");
    }
  }

  /**
   * BIRD's scripts assign a placeholder db_id to a failed prediction, so an empty prediction
   * matches any db_id.
   */
  static boolean isSameDatabase(@Nullable SuitePair gold, @Nullable SuitePair other) {
    return gold == null
        || other == null
        || gold.dbId() == null
        || other.dbId() == null
        || gold.dbId().equals(other.dbId())
        || "".equals(other.pred());
  }

  private SuitePair withPrediction(SuitePair gold, @Nullable InputEntry prediction) {
    if (gold.dbId() != null) {
      dbIds.add(gold.dbId());
    }
    SuitePair partialPair = prediction == null ? null : prediction.partialPair();
    if (prediction == null || partialPair == null) {
      return gold.withPred("").withTrace(gold.trace().withoutReply());
    } else if (!isSameDatabase(gold, partialPair)) {
      reportDbIdMismatch(prediction.line());
    } else if (!QuestionPairing.isSameQuestion(gold, partialPair)) {
      problems.add(
          predictionFile,
          prediction.line(),
          "the prediction's question differs from its gold's. Check that both files have the same"
              + " dataset and order, or ignore the questions with --field question=");
    }
    String sql = Objects.requireNonNullElse(partialPair.pred(), "");
    int tabIndex = sql.lastIndexOf('\t');
    String trailingToken = sql.substring(tabIndex + 1).strip();
    if (tabIndex >= 0 && isIncompleteSql(sql.substring(0, tabIndex))) {
      return gold.withDefaultsFrom(partialPair).withPred(sql);
    } else if (trailingToken.equals(gold.dbId())) {
      sql = FinalAnswer.extractQuery(sql.substring(0, Math.max(tabIndex, 0)).strip());
    } else if (tabIndex >= 0
        && trailingToken.indexOf(' ') < 0
        && trailingToken.length() <= MAX_DB_ID_LENGTH) {
      trailingTokenLines.putIfAbsent(trailingToken, prediction.line());
    }
    return gold.withDefaultsFrom(partialPair).withPred(sql);
  }

  /**
   * Whether the SQL continues after {@code prefix}. A table name often equals the db_id, and a tab
   * may be indentation.
   */
  private static boolean isIncompleteSql(String prefix) {
    String normalized = Ascii.toLowerCase(prefix.stripTrailing());
    return prefix.indexOf('\n', normalized.length()) >= 0
        || Stream.of(" from", "\tfrom", "\nfrom", " join", "\tjoin", "\njoin", ",")
            .anyMatch(normalized::endsWith);
  }

  private void reportDbIdMismatch(long line) {
    problems.add(
        predictionFile,
        line,
        "the prediction's db_id differs from its gold's. Check that both files have the same dataset and order");
  }

  private void readRemainingMetadata(Consumer<SuitePair> consumer) {
    for (int previousCount = -1; previousCount < metadataCount; ) {
      previousCount = metadataCount;
      SuitePair metadata = readMetadata();
      if (metadata != null) {
        consumer.accept(metadata);
      }
    }
  }

  private @Nullable SuitePair readMetadata() {
    if (metadataRecords == null || metadataFile == null) {
      return null;
    }
    long line = 0;
    try {
      Records.LocatedRecord record = metadataRecords.next();
      if (record == null) {
        return null;
      }
      metadataCount++;
      line = record.line();
      return PairFields.DEFAULT.readPartial(record.fields());
    } catch (InputException e) {
      problems.add(metadataFile, line, String.valueOf(e.getMessage()));
      return null;
    } catch (IOException e) {
      throw InputException.of("Cannot read " + metadataFile, e);
    }
  }

  @Override
  public void close() {
    try {
      if (metadataRecords != null) {
        metadataRecords.close();
      }
    } catch (IOException e) {
      throw InputException.of("Cannot read " + metadataFile, e);
    }
  }
}
