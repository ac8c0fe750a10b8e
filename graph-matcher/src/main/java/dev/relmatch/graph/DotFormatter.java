package dev.relmatch.graph;

import static org.jgrapht.nio.DefaultAttribute.createAttribute;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.relmatch.graph.Edge.Role;
import java.io.StringWriter;
import java.util.Map;
import org.jgrapht.Graph;
import org.jgrapht.nio.Attribute;
import org.jgrapht.nio.dot.DOTExporter;

/** Formats a reference graph in Graphviz's DOT language. */
final class DotFormatter {
  private DotFormatter() {}

  static String formatGraph(Graph<Node, Edge> graph) {
    DOTExporter<Node, Edge> exporter = new DOTExporter<>(node -> "n" + node.id);
    exporter.setGraphIdProvider(() -> "plan");
    exporter.setVertexAttributeProvider(DotFormatter::getNodeAttributes);
    exporter.setEdgeAttributeProvider(DotFormatter::getEdgeAttributes);
    StringWriter dot = new StringWriter();
    exporter.exportGraph(graph, dot);
    return dot.toString();
  }

  private static Map<String, Attribute> getNodeAttributes(Node node) {
    String shape =
        switch (node.getKind()) {
          case OPERATOR -> "box";
          case EXPRESSION -> "ellipse";
          case COLUMN -> "note";
          case LITERAL -> "plaintext";
        };
    // The exporter escapes only double quotes.
    String label = node.toString().replace("\\", "\\\\").replace("\n", "\\n");
    return ImmutableMap.of("label", createAttribute(label), "shape", createAttribute(shape));
  }

  private static Map<String, Attribute> getEdgeAttributes(Edge edge) {
    if (edge.role() == Role.DATA_FLOW) {
      return ImmutableMap.of(
          "style", createAttribute("dashed"), "constraint", createAttribute(false));
    }
    String role = Ascii.toLowerCase(edge.role().name());
    return Map.of(
        "label",
        createAttribute(edge.position() == Edge.UNORDERED ? role : role + " " + edge.position()));
  }
}
