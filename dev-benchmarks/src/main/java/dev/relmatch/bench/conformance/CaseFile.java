package dev.relmatch.bench.conformance;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A dialect's cases on one subject. The indented lines after {@code @include NAME} are the cases of
 * {@code shared/NAME.cases}; reading the file brings them up to date.
 */
public record CaseFile(Path path, List<String> lines) {
  static final String EXTENSION = ".cases";
  static final String INCLUDE = "@include ";
  private static final String INDENT = "  ";

  static CaseFile read(Path path) throws IOException {
    List<String> storedLines = Files.readAllLines(path);
    List<String> lines = new ArrayList<>();
    for (String line : storedLines) {
      if (!line.startsWith(INDENT)) {
        lines.add(line);
      }
      if (line.startsWith(INCLUDE)) {
        String name = line.substring(INCLUDE.length()).strip() + EXTENSION;
        Files.readAllLines(path.resolveSibling("../shared/" + name)).stream()
            .filter(CaseFile::isCase)
            .forEach(source -> lines.add(INDENT + source));
      }
    }
    return new CaseFile(path, lines).withRecordings(new CaseFile(path, storedLines).getCases());
  }

  private static boolean isCase(String line) {
    return !line.isBlank() && !line.startsWith("#") && !line.startsWith(INCLUDE);
  }

  public String getSubject() {
    return MoreFiles.getNameWithoutExtension(path);
  }

  public List<ConformanceCase> getCases() {
    return lines.stream().filter(CaseFile::isCase).map(ConformanceCase::parse).toList();
  }

  /** Replaces each case with the element of {@code recordedCases} that has its source. */
  CaseFile withRecordings(List<ConformanceCase> recordedCases) {
    Map<String, ConformanceCase> casesBySource = new HashMap<>();
    recordedCases.forEach(recorded -> casesBySource.put(recorded.source(), recorded));
    List<String> newLines = new ArrayList<>();
    for (String line : lines) {
      ConformanceCase recorded =
          isCase(line) ? casesBySource.get(ConformanceCase.parse(line).source()) : null;
      newLines.add(
          recorded == null
              ? line
              : (line.startsWith(INDENT) ? INDENT : "") + recorded.formatLine());
    }
    return new CaseFile(path, newLines);
  }

  void write() throws IOException {
    Files.write(path, lines);
  }
}
