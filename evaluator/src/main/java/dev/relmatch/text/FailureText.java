package dev.relmatch.text;

import dev.relmatch.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Formats a self-contained test failure message: the queries, the verdict and the evidence. */
public final class FailureText {
  private static final int MAX_TEXT_LENGTH = 10_000;

  private FailureText() {}

  public static String of(String question, List<String> golds, String pred, Result result) {
    List<String> lines = new ArrayList<>(List.of(ResultText.formatHeadline(result), ""));
    if (!question.isBlank()) {
      lines.add(formatField("question", question));
    }
    lines.add(formatField("gold", getSelectedGold(golds, result)));
    lines.add(formatField("prediction", pred));
    lines.add("");
    lines.addAll(ResultText.formatEvidence(result));
    return String.join("\n", lines);
  }

  /** Returns the element of {@code golds} that {@code result} refers to. */
  public static String getSelectedGold(List<String> golds, Result result) {
    return golds.get(Objects.requireNonNullElse(result.goldIndex(), 0));
  }

  private static String formatField(String label, String text) {
    String indent = " ".repeat(12);
    return label
        + indent.substring(label.length())
        + TextSanitizer.escapeLines(TextSanitizer.truncate(text.strip(), MAX_TEXT_LENGTH))
            .replace("\n", "\n" + indent);
  }
}
