package dev.relmatch.report;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.relmatch.text.TextSanitizer;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Builds a LaTeX fragment with one captioned table per heading. It requires the booktabs package.
 */
public final class LatexDocument implements Document {
  static final String SIGNATURE_LINE =
      "%" + ReportDetector.SIGNATURE + "tables: \\usepackage{booktabs}\n";

  private static final Escaper ESCAPER =
      Escapers.builder()
          .addEscape('\\', "\\textbackslash{}")
          .addEscape('~', "\\textasciitilde{}")
          .addEscape('^', "\\textasciicircum{}")
          .addEscape('<', "\\textless{}")
          .addEscape('>', "\\textgreater{}")
          .addEscape('|', "\\textbar{}")
          .addEscape('[', "{[}")
          .addEscape(']', "{]}")
          .addEscape('*', "{*}")
          .addEscape('{', "\\{")
          .addEscape('}', "\\}")
          .addEscape('#', "\\#")
          .addEscape('$', "\\$")
          .addEscape('%', "\\%")
          .addEscape('&', "\\&")
          .addEscape('_', "\\_")
          .build();

  private final StringBuilder text = new StringBuilder(SIGNATURE_LINE);
  private String caption = "";

  @Override
  public String quote(String userText) {
    return TextSanitizer.escapeLine(userText);
  }

  @Override
  public void addHeading(String heading) {
    caption = heading;
  }

  @Override
  public void addParagraph(String paragraph) {
    paragraph.lines().forEach(line -> text.append("% ").append(line).append('\n'));
  }

  @Override
  public void addWarning(String warning) {
    addParagraph("Warning: " + warning);
  }

  @Override
  public void addTable(List<String> header, List<List<String>> rows) {
    text.append(
        """
        \\begin{table}
        \\centering
        \\caption{%s}
        \\begin{tabular}{ll%s}
        \\toprule
        %s\\midrule
        %s\\bottomrule
        \\end{tabular}
        \\end{table}
        """
            .formatted(
                ESCAPER.escape(caption),
                "r".repeat(header.size() - 2),
                formatRow(header),
                rows.stream().map(LatexDocument::formatRow).collect(Collectors.joining())));
  }

  public String getText() {
    return text.toString();
  }

  private static String formatRow(List<String> cells) {
    return cells.stream().map(ESCAPER::escape).collect(Collectors.joining(" & ", "", " \\\\\n"));
  }
}
