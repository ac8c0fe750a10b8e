package dev.relmatch.input;

import dev.relmatch.suite.InputException;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.Records.LocatedRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Reads the one visible worksheet of an XLSX file that has a query column. */
final class WorkbookReader {
  /** The escape of a character that XML cannot hold, such as a carriage return (ST_Xstring). */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private WorkbookReader() {}

  /** Returns the records, each with its row number as the line. */
  static List<LocatedRecord> readRecords(Path file, PairFields fields, Problems problems)
      throws IOException {
    Map<String, List<LocatedRecord>> recordsBySheet = new LinkedHashMap<>();
    byte[] content = Files.readAllBytes(file);
    try (var workbook = new ReadableWorkbook(new ByteArrayInputStream(content))) {
      for (Sheet sheet : workbook.getSheets().toList()) {
        if (sheet.getVisibility() == SheetVisibility.VISIBLE) {
          readSheet(sheet.read(), file, fields, problems)
              .ifPresent(records -> recordsBySheet.put(sheet.getName(), records));
        }
      }
    } catch (ExcelReaderException | IOException e) {
      throw new InputException(file + " is not an XLSX workbook, or it is damaged or encrypted", e);
    }
    if (recordsBySheet.size() != 1) {
      throw new InputException(
          recordsBySheet.isEmpty()
              ? file
                  + ": no sheet has a header such as id, db_id, gold, pred."
                  + " Map other columns with --field gold=NAME --field pred=NAME"
              : file
                  + ": the sheets "
                  + recordsBySheet.keySet()
                  + " all have queries. Hide all but one");
    }
    return recordsBySheet.values().iterator().next();
  }

  private static Optional<List<LocatedRecord>> readSheet(
      List<Row> rows, Path file, PairFields fields, Problems problems) {
    List<LocatedRecord> records = new ArrayList<>();
    TableHeader header = null;
    for (int i = 0; i < rows.size() && (header != null || i < TableHeader.MAX_PREAMBLE_ROWS); i++) {
      Row row = rows.get(i);
      List<String> cells = row.stream().map(WorkbookReader::getText).toList();
      if (header == null) {
        Optional<TableHeader> candidate = TableHeader.parse(cells, fields);
        candidate
            .flatMap(found -> found.describeDuplicateColumn(fields))
            .ifPresent(message -> problems.add(file, row.getRowNum(), message));
        header = candidate.orElse(null);
      } else if (header.isDataRow(cells)) {
        for (int column = 0; column < header.names().size(); column++) {
          if (fields.isPairField(header.names().get(column))
              && row.getOptionalCell(column).filter(WorkbookReader::hasNoValue).isPresent()) {
            problems.add(
                file,
                row.getRowNum(),
                "the '%s' cell is an error or a formula without a value"
                    .formatted(header.names().get(column)));
          }
        }
        records.add(new LocatedRecord(header.convertRow(cells), row.getRowNum()));
      }
    }
    return header == null ? Optional.empty() : Optional.of(records);
  }

  private static boolean hasNoValue(Cell cell) {
    return cell.getType() == CellType.ERROR
        || (cell.getFormula() != null && cell.getValue() == null);
  }

  private static String getText(@Nullable Cell cell) {
    if (cell == null) {
      return "";
    } else if (cell.getType() == CellType.NUMBER) {
      return cell.asNumber().stripTrailingZeros().toPlainString();
    }
    return ESCAPE
        .matcher(cell.getText())
        .replaceAll(match ->
            Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))));
  }
}
