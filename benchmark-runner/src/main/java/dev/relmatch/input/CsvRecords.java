package dev.relmatch.input;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.relmatch.suite.JsonRecords;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.Records;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of a CSV or TSV file. The header is the first line that contains a query column
 * name, and it determines the separator. Preamble lines, empty rows and repeated headers are
 * skipped.
 */
final class CsvRecords implements Records {
  private final Path file;
  private final BufferedReader reader;
  private final PairFields fields;
  private final Problems problems;
  private TableHeader header = new TableHeader(List.of());
  private int headerCellCount;
  private long headerLine;
  private char delimiter;
  private @Nullable CSVParser parser;

  CsvRecords(Path file, BufferedReader reader, PairFields fields, Problems problems)
      throws IOException {
    this.file = file;
    this.reader = reader;
    this.fields = fields;
    this.problems = problems;
    String firstLine = JsonRecords.peekFirstLine(reader);
    while (parser == null && headerLine++ < TableHeader.MAX_PREAMBLE_ROWS) {
      String line = reader.readLine();
      if (line != null) {
        tryParseHeader(line);
      }
    }
    if (parser == null && !firstLine.isEmpty()) {
      problems.add(
          file,
          1,
          "expected JSON, or a header that names the queries' columns, such as id,db_id,gold,pred."
              + " Map other columns with --field gold=NAME --field pred=NAME."
              + " Pass Spider and BIRD files as --gold and --pred");
    }
  }

  @Override
  public @Nullable LocatedRecord next() throws IOException {
    while (parser != null) {
      long line = headerLine + parser.getCurrentLineNumber() + 1;
      List<String> cells = readRow(parser.iterator(), line);
      if (cells == null) {
        return null;
      } else if (IntStream.range(0, cells.size()).anyMatch(i -> spansRows(cells.get(i), i))) {
        problems.add(
            file,
            line,
            "a quote at the start of a cell closes on a later line, which merges rows."
                + " Enclose each cell that contains a quote in quotes, and double the inner quote");
      } else if (header.isDataRow(cells)) {
        if (cells.size() >= header.names().size()
            && cells.stream().skip(headerCellCount).allMatch(String::isBlank)) {
          return new LocatedRecord(header.convertRow(cells), line);
        }
        problems.add(
            file,
            line,
            "the row has %s cells and the header %s. Each row needs every cell, and a cell that contains the separator must be double-quoted"
                .formatted(cells.size(), header.names().size()));
      }
    }
    return null;
  }

  /**
   * Whether the quoted {@code cell} at index {@code column} consists of the end of one row and the
   * start of a later one, which two unescaped quotes produce. Separators other than the tab are
   * common in SQL, so for them a query must also follow one.
   */
  private boolean spansRows(String cell, int column) {
    if (header.names().size() < 2 || (cell.indexOf('\n') < 0 && cell.indexOf('\r') < 0)) {
      return false;
    }
    List<List<String>> lines =
        cell.lines().map(line -> Splitter.on(delimiter).splitToList(line.stripLeading())).toList();
    return lines.size() > 1
        && lines.getFirst().size() >= header.names().size() - column
        && lines.getLast().size() > column
        && (delimiter == '\t'
            || lines.stream()
                .flatMap(parts -> parts.stream().skip(1))
                .anyMatch(part -> part.matches("\\w.*") && SqlDetector.startsWithQuery(part)));
  }

  private void tryParseHeader(String line) throws IOException {
    for (char separator : Lists.charactersOf(TableHeader.SEPARATORS)) {
      // A script-generated TSV has no quoting, so surrounding spaces may be part of the value.
      CSVFormat format =
          CSVFormat.RFC4180
              .builder()
              .setDelimiter(separator)
              .setIgnoreSurroundingSpaces(separator != '\t')
              .get();
      List<String> cells = parseCells(line, format).orElse(List.of());
      Optional<TableHeader> candidate = TableHeader.parse(cells, fields);
      if (candidate.isPresent()) {
        header = candidate.get();
        headerCellCount = cells.size();
        delimiter = separator;
        parser = format.parse(reader);
        header
            .describeDuplicateColumn(fields)
            .ifPresent(message -> problems.add(file, headerLine, message));
        return;
      }
    }
  }

  private @Nullable List<String> readRow(Iterator<CSVRecord> rows, long line) throws IOException {
    try {
      return rows.hasNext() ? rows.next().toList() : null;
    } catch (UncheckedIOException e) {
      if (!(e.getCause() instanceof CSVException)) {
        throw e.getCause();
      }
      problems.add(
          file,
          line,
          "a quoted cell does not end at its closing quote. Escape a quote inside a cell by doubling it");
      parser = null;
      return null;
    }
  }

  private static Optional<List<String>> parseCells(String line, CSVFormat format)
      throws IOException {
    try (CSVParser cells = CSVParser.parse(line, format)) {
      return cells.stream().findFirst().map(CSVRecord::toList);
    } catch (UncheckedIOException _) {
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
