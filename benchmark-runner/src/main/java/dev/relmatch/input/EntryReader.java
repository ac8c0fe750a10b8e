package dev.relmatch.input;

import dev.relmatch.reply.FinalAnswer;
import dev.relmatch.sql.syntax.Lexer;
import dev.relmatch.sql.syntax.Token;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.InvisibleCharacters;
import dev.relmatch.suite.JsonRecords;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.Records;
import dev.relmatch.suite.SuitePair;
import dev.relmatch.suite.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Streams the entries of a gold file or a prediction file. */
final class EntryReader implements AutoCloseable {
  private static final String BIRD_SEPARATOR = "----- bird -----";

  private final Path file;
  private final BufferedReader reader;
  private final Problems problems;
  private final Function<String, SuitePair> lineParser;
  private final Function<ObjectNode, SuitePair> recordParser;

  /** Null for a file with one query per line. */
  private @Nullable Records records;

  private long lineNumber;
  private boolean failed;

  private EntryReader(
      Path file,
      PairFields fields,
      Problems problems,
      Function<String, SuitePair> lineParser,
      Function<ObjectNode, SuitePair> recordParser) {
    this.file = file;
    this.problems = problems;
    this.lineParser = lineParser;
    this.recordParser = recordParser;
    try {
      this.records = InputFormat.readUnstreamed(file, fields, problems);
      this.reader = records == null ? TextFile.open(file) : new BufferedReader(Reader.nullReader());
    } catch (IOException e) {
      throw InputException.of("Cannot read " + file, e);
    }
  }

  static EntryReader openGolds(Path file, PairFields fields, Problems problems) {
    return new EntryReader(
            file,
            fields,
            problems,
            line -> prepareGold(parseGoldLine(line), fields, "the gold"),
            row -> parseGoldRecord(row, fields))
        .detectFormat(fields, false);
  }

  static EntryReader openPredictions(Path file, PairFields fields, Problems problems) {
    return new EntryReader(
            file,
            fields,
            problems,
            EntryReader::parsePredictionText,
            row -> parsePredictionRecord(row, fields))
        .detectFormat(fields, true);
  }

  private EntryReader detectFormat(PairFields fields, boolean isPredictionFile) {
    if (records != null) {
      return this;
    }
    try {
      InputFormat format = InputFormat.of(file, reader, fields);
      if (format == InputFormat.JSON) {
        records =
            isPredictionFile
                ? new JsonPredictions(file, reader, fields, problems)
                : new JsonRecords(file, reader, problems);
      } else if (format == InputFormat.TABLE) {
        records = new CsvRecords(file, reader, fields, problems);
      }
    } catch (IOException e) {
      recordFailure(e);
    }
    return this;
  }

  Path getFile() {
    return file;
  }

  boolean isLineBased() {
    return records == null;
  }

  /** Whether reading stopped before the end. */
  boolean hasFailed() {
    return failed;
  }

  @Nullable InputEntry next() {
    try {
      if (failed) {
        return null;
      } else if (records != null) {
        int previousErrorCount = problems.getCount();
        Records.LocatedRecord record = records.next();
        failed = record == null && problems.getCount() > previousErrorCount;
        lineNumber = record == null ? lineNumber : record.line();
        return record == null
            ? null
            : new InputEntry(recordParser.apply(record.fields()), lineNumber, false);
      }
      String text = reader.readLine();
      lineNumber++;
      return text == null
          ? null
          : new InputEntry(
              lineParser.apply(TextFile.stripByteOrderMark(text)), lineNumber, text.isBlank());
    } catch (InputException e) {
      problems.add(file, lineNumber, String.valueOf(e.getMessage()));
      return new InputEntry(null, lineNumber, false);
    } catch (IOException e) {
      recordFailure(e);
      return null;
    }
  }

  private void recordFailure(IOException failure) {
    problems.add(file, failure);
    failed = true;
  }

  private static SuitePair parseGoldRecord(ObjectNode row, PairFields fields) {
    if (!row.has(JsonPredictions.TEXT_FIELD)) {
      return prepareGold(fields.read(row), fields, "the gold");
    }
    String id = row.path(JsonPredictions.KEY_FIELD).asString("");
    String sql = row.path(JsonPredictions.TEXT_FIELD).asString("");
    if (sql.isEmpty()) {
      throw new InputException(id + ".sql is empty");
    }
    return prepareGold(SuitePair.of(List.of(sql), null).withId(id), fields, id + ".sql");
  }

  /** Rejects invisible characters outside quotes, and expands alternative golds. */
  private static SuitePair prepareGold(SuitePair pair, PairFields fields, String subject) {
    for (String gold : pair.golds()) {
      if (InvisibleCharacters.MATCHER.matchesAnyOf(gold)) {
        for (Token token : Lexer.tokenize(gold, fields.getDialect(pair.dialect()))) {
          if (token.kind() != Token.Kind.STRING && token.kind() != Token.Kind.QUOTED_NAME) {
            InvisibleCharacters.requireAbsent(token.text(), subject);
          }
        }
      }
    }
    InvisibleCharacters.requireAbsent(String.valueOf(pair.dbId()), "the db_id");
    return fields.expandGolds(pair);
  }

  private static SuitePair parseGoldLine(String line) {
    String text = line.strip();
    int tabIndex = text.lastIndexOf('\t');
    return tabIndex < 0
        ? SuitePair.of(List.of(text), null)
        : SuitePair.of(List.of(text.substring(0, tabIndex).strip()), null)
            .withDbId(text.substring(tabIndex + 1).strip());
  }

  /** Reads {@code SQL}, or BIRD's {@code SQL ----- bird ----- db_id}. */
  private static SuitePair parsePredictionText(String text) {
    int separatorIndex = text.lastIndexOf(BIRD_SEPARATOR);
    String sql =
        FinalAnswer.extractQuery(
            (separatorIndex < 0 ? text : text.substring(0, separatorIndex)).strip());
    String dbId =
        separatorIndex < 0 ? "" : text.substring(separatorIndex + BIRD_SEPARATOR.length()).strip();
    return SuitePair.of(List.of(), sql).withDbId(dbId.isEmpty() ? null : dbId);
  }

  /** In a file of predictions, a field such as {@code query} or {@code sql} is the prediction. */
  private static SuitePair parsePredictionRecord(ObjectNode row, PairFields fields) {
    JsonNode key = row.remove(JsonPredictions.KEY_FIELD);
    JsonNode textValue = row.remove(JsonPredictions.TEXT_FIELD);
    SuitePair partialPair =
        textValue == null
            ? fields.readPartial(row)
            : PairFields.DEFAULT.readPartial(row.set("pred", textValue));
    partialPair = key == null ? partialPair : partialPair.withId(key.asString("").strip());
    String text = partialPair.pred();
    if (text == null) {
      text = fields.readGenericQuery(row, EntryReader::containsQuery);
    }
    SuitePair parsed = parsePredictionText(text);
    return partialPair
        .withPred(parsed.pred())
        .withDbId(parsed.dbId() == null ? partialPair.dbId() : parsed.dbId());
  }

  private static boolean containsQuery(String text) {
    return SqlDetector.startsWithQuery(text) || text.contains("```sql") || text.contains("<sql>");
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      recordFailure(e);
    }
  }
}
