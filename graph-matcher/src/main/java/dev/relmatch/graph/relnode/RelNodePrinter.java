package dev.relmatch.graph.relnode;

import dev.relmatch.sql.PlanningException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.externalize.RelJsonWriter;
import org.apache.calcite.rel.externalize.RelWriterImpl;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/** Prints a RelNode in Calcite's own formats. */
public final class RelNodePrinter {
  /** The text repeats a shared input at each use, so its length can be exponential. */
  private static final int MAX_TEXT_LENGTH = 10_000_000;

  private RelNodePrinter() {}

  /**
   * Returns the indented text of {@code rel}.
   *
   * @throws PlanningException if the text exceeds {@code MAX_TEXT_LENGTH} characters
   */
  public static String toText(RelNode rel) {
    StringWriter text = new StringWriter();
    rel.explain(
        new RelWriterImpl(new PrintWriter(text), SqlExplainLevel.EXPPLAN_ATTRIBUTES, false) {
          @Override
          protected void explain_(RelNode node, List<Pair<String, @Nullable Object>> values) {
            if (text.getBuffer().length() > MAX_TEXT_LENGTH) {
              throw PlanningException.ofTooLarge(
                  "the text exceeds " + MAX_TEXT_LENGTH + " characters");
            }
            super.explain_(node, values);
          }
        });
    return text.toString();
  }

  /** Returns the JSON of {@code rel}, in which a shared input occurs once. */
  public static String toJson(RelNode rel) {
    RelJsonWriter writer = new RelJsonWriter();
    rel.explain(writer);
    return writer.asString();
  }
}
