package dev.relmatch.input;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.JsonRecords;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.Records;
import dev.relmatch.suite.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The format of an input file that is streamed as text. */
enum InputFormat {
  JSON,
  TABLE,
  LINES;

  private static final int MAX_COLUMN_NAME_LENGTH = 40;

  /** Reads a directory, a workbook or a YAML file. Returns null for the streamed formats. */
  static @Nullable Records readUnstreamed(Path file, PairFields fields, Problems problems)
      throws IOException {
    if (Files.isDirectory(file)) {
      return new RecordList(SqlDirectory.readRecords(file));
    }
    return switch (TextFile.getExtension(file)) {
      case "xlsx", "xlsm" -> new RecordList(WorkbookReader.readRecords(file, fields, problems));
      case "yaml", "yml" -> new RecordList(YamlFile.readRecords(file, fields));
      case "xls", "ods", "numbers", "parquet", "zip" ->
          throw new InputException(
              file + ": unsupported format. Save it as XLSX, CSV or JSON Lines");
      default -> null;
    };
  }

  /**
   * Detects the format from the file extension, or from the first line if the extension is
   * ambiguous.
   */
  static InputFormat of(Path file, BufferedReader reader, PairFields fields) throws IOException {
    return switch (TextFile.getExtension(file)) {
      case "json", "jsonl", "ndjson" -> JSON;
      case "csv" -> TABLE;
      case "tsv" -> SqlDetector.startsWithQuery(JsonRecords.peekFirstLine(reader)) ? LINES : TABLE;
      default -> {
        String line = JsonRecords.peekFirstLine(reader);
        yield hasJsonPrefix(line) ? JSON : isHeader(line, fields) ? TABLE : LINES;
      }
    };
  }

  /** Whether {@code line} consists of several column names, including a query column. */
  private static boolean isHeader(String line, PairFields fields) {
    List<String> cells = Splitter.on(CharMatcher.anyOf(TableHeader.SEPARATORS)).splitToList(line);
    return cells.size() > 1
        && cells.stream()
            .allMatch(cell ->
                cell.length() <= MAX_COLUMN_NAME_LENGTH && !SqlDetector.startsWithQuery(cell))
        && TableHeader.parse(cells, fields).isPresent();
  }

  /**
   * Checks the second token too, so that a prediction such as "[no answer]" is not detected as
   * JSON.
   */
  private static boolean hasJsonPrefix(String line) {
    if (!line.startsWith("{") && !line.startsWith("[")) {
      return false;
    }
    String remainder = line.substring(1).stripLeading();
    return remainder.isEmpty() || "\"{[".indexOf(remainder.charAt(0)) >= 0;
  }
}
