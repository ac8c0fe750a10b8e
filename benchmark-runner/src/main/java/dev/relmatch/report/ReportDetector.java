package dev.relmatch.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Recognizes the files that {@code report} and {@code diff} write, by their content. */
public final class ReportDetector {
  /** The text of the comment that identifies a Markdown or XML file as a report. */
  static final String SIGNATURE = " relmatch ";

  /** Exceeds the size of any Markdown report, whose signature is its last line. */
  private static final int PREFIX_BYTES = 1 << 18;

  private static final Pattern REPORT_PREFIX =
      Pattern.compile(
          String.join(
              "|",
              "<!doctype html>\n(?:.*\n){1,10}<title>[^<]* · relmatch</title>",
              "\uFEFF\"id\",\"verdict\",\"differs_on\",\"cause\",",
              "\uFEFF\"rank\",\"run\",\"pairs\",\"right\",",
              Pattern.quote(LatexDocument.SIGNATURE_LINE),
              "<\\?xml[^>]*>\n<!--" + SIGNATURE + "-->",
              "\\{\n  \"format_version\": \\d+,\n  \"baseline\": "));

  private ReportDetector() {}

  /** Whether the regular {@code file} is empty, or a report or comparison in any format. */
  public static boolean isReportOrEmpty(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(PREFIX_BYTES), UTF_8);
      return text.isEmpty()
          || REPORT_PREFIX.matcher(text).lookingAt()
          || (text.startsWith("## ") && text.endsWith(Markdown.SIGNATURE_LINE));
    }
  }
}
