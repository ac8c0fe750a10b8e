package dev.relmatch.input;

import com.google.common.io.MoreFiles;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.suite.Records.LocatedRecord;
import dev.relmatch.suite.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** Reads a directory with one {@code <id>.sql} file for each query. */
final class SqlDirectory {
  private SqlDirectory() {}

  /** Returns keyed text records, ordered by the length of the id and then by the id. */
  static List<LocatedRecord> readRecords(Path directory) throws IOException {
    List<LocatedRecord> records =
        MoreFiles.listFiles(directory).stream()
            .filter(file -> MoreFiles.getFileExtension(file).equalsIgnoreCase("sql"))
            // macOS stores extended attributes in hidden files with the same extension.
            .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
            .sorted(
                Comparator.<Path>comparingInt(file -> file.toString().length())
                    .thenComparing(Path::toString))
            .map(SqlDirectory::readRecord)
            .toList();
    if (records.isEmpty()) {
      throw new InputException(
          directory + " is a directory without <id>.sql files. Specify a file");
    }
    return records;
  }

  private static LocatedRecord readRecord(Path file) {
    return new LocatedRecord(
        JsonTree.createObject()
            .put(JsonPredictions.KEY_FIELD, MoreFiles.getNameWithoutExtension(file))
            .put(JsonPredictions.TEXT_FIELD, TextFile.read(file).strip()),
        0);
  }
}
