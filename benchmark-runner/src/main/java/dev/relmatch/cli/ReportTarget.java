package dev.relmatch.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import dev.relmatch.report.ReportDetector;
import dev.relmatch.run.Run;
import dev.relmatch.suite.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The output file and format of a report.
 *
 * @param file null if no output file is specified
 */
record ReportTarget<F>(F format, @Nullable Path file) {
  /**
   * Parses {@code --format} and {@code --out}.
   *
   * @param formats keyed by format name and by file extension
   * @param defaultFormat used if both {@code format} and {@code out} are absent
   */
  static <F> ReportTarget<F> of(
      @Nullable String format, @Nullable Path out, Map<String, F> formats, F defaultFormat) {
    Path file = Path.of("-").equals(out) ? null : out;
    if (format == null && file == null) {
      return new ReportTarget<>(defaultFormat, null);
    }
    String name = format != null ? format : MoreFiles.getFileExtension(requireNonNull(file));
    F selectedFormat = formats.get(Ascii.toLowerCase(name));
    if (selectedFormat == null) {
      throw new InputException(
          (format != null
                  ? "Unknown format '" + format + "'"
                  : "Cannot infer the format from the extension of " + file)
              + ". --format must be one of "
              + String.join(", ", new TreeSet<>(formats.keySet())));
    }
    return new ReportTarget<>(selectedFormat, file);
  }

  /**
   * Throws an {@link InputException} if writing {@code file} would replace a file of {@code runs}
   * or, unless {@code overwrite} is set, any file other than an earlier report.
   */
  static void requireReplaceable(Path file, List<Run> runs, boolean overwrite) throws IOException {
    requireNotRunFile(file, runs);
    if (!overwrite && Files.isRegularFile(file) && !ReportDetector.isReportOrEmpty(file)) {
      throw new InputException(
          file + " exists and is not a relmatch report. Choose another name, or add --overwrite");
    }
  }

  /** Throws an {@link InputException} if {@code file} is a required file of one of {@code runs}. */
  static void requireNotRunFile(Path file, List<Run> runs) throws IOException {
    for (Run run : runs) {
      for (Path runFile : run.getRequiredFiles()) {
        if (Files.exists(file) && Files.exists(runFile) && Files.isSameFile(file, runFile)) {
          throw new InputException(file + " is part of the run. Specify another output file");
        }
      }
    }
  }
}
