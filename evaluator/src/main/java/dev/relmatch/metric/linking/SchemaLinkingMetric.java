package dev.relmatch.metric.linking;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;
import dev.relmatch.sql.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** F1 of the tables and columns that the prediction names against those of the gold. */
public final class SchemaLinkingMetric implements Metric {
  private static final int MAX_LISTED_NAMES = 8;

  @Override
  public String name() {
    return "schema-linking";
  }

  @Override
  public String description() {
    return "F1 of the tables and columns used, with precision and recall";
  }

  @Override
  public Score score(Comparison comparison) {
    Schema schema = comparison.pair().schema();
    SchemaLinks gold = SchemaLinker.linkNames(comparison.gold().tokens(), schema);
    SchemaLinks pred = SchemaLinker.linkNames(comparison.pred().tokens(), schema);
    // If the query has a plan, its unresolved tokens are syntax rather than identifiers.
    Set<String> unknownNames =
        pred.unresolved().isEmpty() || comparison.pred().plan().isPresent()
            ? Set.of()
            : Sets.difference(pred.unresolved(), gold.unresolved());
    int expectedCount = gold.resolved().size();
    int actualCount = pred.resolved().size() + unknownNames.size();
    double matchedCount = Sets.intersection(gold.resolved(), pred.resolved()).size();
    double emptySetScore = expectedCount + actualCount == 0 ? 1 : 0;
    Map<String, Double> details = new LinkedHashMap<>();
    details.put("precision", actualCount == 0 ? emptySetScore : matchedCount / actualCount);
    details.put("recall", expectedCount == 0 ? emptySetScore : matchedCount / expectedCount);
    List<String> notes = new ArrayList<>();
    addNote("missing", Sets.difference(gold.resolved(), pred.resolved()), notes);
    addNote("extra", Sets.difference(pred.resolved(), gold.resolved()), notes);
    addNote("invented", unknownNames, notes);
    double value =
        expectedCount + actualCount == 0 ? 1 : 2 * matchedCount / (expectedCount + actualCount);
    return new Score(value, String.join("; ", notes), details);
  }

  static void addNote(String kind, Set<String> names, List<String> notes) {
    if (!names.isEmpty()) {
      String overflowSuffix =
          names.size() > MAX_LISTED_NAMES
              ? " and " + (names.size() - MAX_LISTED_NAMES) + " more"
              : "";
      notes.add(
          kind
              + " "
              + String.join(", ", Iterables.limit(names, MAX_LISTED_NAMES))
              + overflowSuffix);
    }
  }
}
