package dev.relmatch.graph;

import static dev.relmatch.graph.GraphFixtures.buildBoundGraph;
import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.graph.Edge.Role;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReferenceGraphTest {
  private static List<String> formatEdges(String sql, Role role) {
    return buildBoundGraph(sql).toGraph().edgeSet().stream()
        .filter(edge -> edge.role() == role)
        .map(edge ->
            edge.from() + " -> " + edge.to() + (edge.position() < 0 ? "" : " @" + edge.position()))
        .toList();
  }

  @Test
  void assignsPositionsOnlyToOrderedOperands() {
    assertThat(formatEdges("SELECT age - 1, age + 2 FROM person WHERE 5 < id", Role.OPERAND))
        .containsExactly(
            "gt -> person.id @0",
            "gt -> 5 @1",
            "subtract -> person.age @0",
            "subtract -> 1 @1",
            "add -> person.age",
            "add -> 2");
  }

  @Test
  void linksEachColumnUseToItsSource() {
    assertThat(formatEdges("SELECT n FROM (SELECT max(age) AS n FROM person)", Role.DATA_FLOW))
        .containsExactly("person.age -> scan person", "max -> max");
  }

  @Test
  void linksSetOperationColumnToEveryBranch() {
    assertThat(formatEdges("SELECT name FROM pet UNION SELECT title FROM shop", Role.DATA_FLOW))
        .contains("pet.name -> pet.name", "pet.name -> shop.title");
  }

  @Test
  void recordsKeyConstraintsInColumnOrigin() {
    assertThat(buildBoundGraph("SELECT id, owner_id FROM pet").getNodes())
        .extracting(Node::getOrigin)
        .contains(
            new Node.Origin("pet", "id", true, true, true, ""),
            new Node.Origin("pet", "owner_id", false, false, false, "person"));
  }

  @Test
  void storesEveryNodeAndEdgeInJgrapht() {
    ReferenceGraph graph =
        buildBoundGraph(
            """
            WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 5)
            SELECT i, rank() OVER (PARTITION BY age ORDER BY i) FROM n LEFT JOIN person ON id = i
            """);

    assertThat(graph.toGraph().vertexSet()).containsExactlyInAnyOrderElementsOf(graph.getNodes());
    assertThat(graph.toGraph().edgeSet())
        .filteredOn(edge -> edge.role() != Role.DATA_FLOW)
        .hasSize(graph.getNodes().size() - 1);
    assertThat(graph.getNodes()).extracting(Node::getLabel).contains("recursion", "left", "rank");
  }

  @Test
  void escapesLiteralsInDotOutput() {
    assertThat(buildBoundGraph("SELECT name, '\"];\\N\n' FROM pet").toDot())
        .isEqualToNormalizingNewlines(
            """
            digraph plan {
              n0 [ label="select" shape="box" ];
              n1 [ label="scan pet" shape="box" ];
              n2 [ label="pet.name" shape="note" ];
              n3 [ label="'\\"];\\\\N\\n'" shape="plaintext" ];
              n0 -> n1 [ label="input" ];
              n2 -> n1 [ style="dashed" constraint="false" ];
              n0 -> n2 [ label="output" ];
              n0 -> n3 [ label="output" ];
            }
            """);
  }
}
