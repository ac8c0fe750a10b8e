package dev.relmatch.graph;

import dev.relmatch.graph.Edge.Role;
import dev.relmatch.sql.plan.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks that the alignment agrees with the pairing of output columns by position or by name,
 * because a graph's top-level outputs are unordered.
 */
final class OutputOrder {
  private OutputOrder() {}

  static boolean hasMismatch(Alignment alignment, Query gold, Query pred, boolean columnOrder) {
    int columnCount = gold.columnNames().size();
    if (columnCount < 2 || columnCount != pred.columnNames().size()) {
      return false;
    }
    List<Node> goldOutputs = getOutputs(alignment.gold.nodes.getFirst());
    List<Node> predOutputs = getOutputs(alignment.pred.nodes.getFirst());
    Map<String, Node> byName = new HashMap<>();
    for (int index = 0; index < columnCount; index++) {
      byName.put(pred.columnNames().get(index), predOutputs.get(index));
    }
    boolean mismatch = false;
    for (int index = 0; index < columnCount; index++) {
      Node expected =
          columnOrder ? predOutputs.get(index) : byName.remove(gold.columnNames().get(index));
      if (expected == null) {
        return false;
      }
      Node output = goldOutputs.get(index);
      Node counterpart = alignment.gold.getCounterpart(output);
      mismatch |=
          counterpart != null
              && counterpart.hash == output.hash
              && counterpart.hash != expected.hash;
    }
    return mismatch;
  }

  static List<Node> getOutputs(Node block) {
    List<Node> outputs = new ArrayList<>();
    for (Node child : block.getChildren()) {
      if (child.role == Role.OUTPUT) {
        outputs.add(child);
      }
    }
    return outputs;
  }
}
