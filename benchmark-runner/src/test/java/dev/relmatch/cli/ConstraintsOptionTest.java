package dev.relmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConstraintsOptionTest {
  private static final String DDL =
      "CREATE TABLE shop (shop_id INT); CREATE TABLE sale (shop_id INT, p_date TEXT, state TEXT);";
  private static final String COMPARE = "compare --schema ~/shop.sql --metrics relpm";
  private static final String GOLD = "SELECT count(*) FROM sale";
  private static final String PRED = "SELECT count(*) FROM sale JOIN shop USING (shop_id)";

  private Workspace workspace;

  @BeforeEach
  void writeSchema(@TempDir Path directory) {
    workspace = new Workspace(directory);
    workspace.writeFile("shop.sql", DDL);
  }

  @Test
  void readsDbtProperties() {
    workspace.writeFile(
        "schema.yml",
        """
        models:
          - name: shop
            columns: [{name: shop_id, tests: [unique]}]
          - name: sale
            columns:
              - name: shop_id
                data_tests:
                  - not_null
                  - relationships: {arguments: {to: "ref('shop')", field: shop_id}}
              - name: state
                tests: [{accepted_values: {values: [a, b]}}]
              - name: p_date
                tests: [{not_null: {config: {where: "state = 'a'"}}}]
        """);
    String command = COMPARE + " --constraints ~/schema.yml";
    assertThat(workspace.runCommand(COMPARE, GOLD, PRED).out()).startsWith("different");
    assertThat(workspace.runCommand(command, GOLD, PRED).out()).startsWith("equivalent");
    assertThat(
            workspace
                .runCommand(command, GOLD + " WHERE state = 'a'", GOLD + " WHERE state <> 'b'")
                .out())
        .startsWith("equivalent");
    assertThat(workspace.runCommand(command, GOLD, "SELECT count(p_date) FROM sale").out())
        .startsWith("different");
  }

  @Test
  void readsDbtManifest() {
    workspace.writeFile(
        "manifest.json",
        """
        {"nodes": {
          "model.p.sales": {"name": "sales", "alias": "sale"},
          "test.p.t": {"name": "t", "config": {"severity": "ERROR", "where": null, "error_if": "!= 0"},
            "test_metadata": {"name": "not_null",
              "kwargs": {"column_name": "state", "model": "{{ get_where_subquery(ref('sales')) }}"}}}}}
        """);
    assertThat(
            workspace
                .runCommand(
                    COMPARE + " --constraints ~/manifest.json",
                    GOLD,
                    "SELECT count(state) FROM sale")
                .out())
        .startsWith("equivalent");
  }

  @Test
  void infersConstraintsThatProveThePair() {
    workspace.writeFile(
        "dump.sql",
        DDL
            + """
            INSERT INTO shop VALUES (1), (2);
            INSERT INTO sale VALUES (1, '20261231', NULL), (1, '20261231', 'a'), (2, '20270101', 'a');
            """);
    String constraints = workspace.runCommand("infer-constraints --db ~/dump.sql").out();
    assertThat(constraints).contains("is_date(p_date, 'yyyyMMdd')").doesNotContain("state");
    workspace.writeFile("inferred.sql", constraints);
    assertThat(workspace.runCommand(COMPARE + " --constraints ~/inferred.sql", GOLD, PRED).out())
        .startsWith("equivalent");
  }

  @Test
  void judgesTheWarehouseExampleAsLabelled() {
    Workspace.CommandOutput output =
        workspace.runCommand("eval ../datasets/warehouse/pairs.jsonl --metrics relpm --out ~/run");
    assertThat(output.out()).containsPattern("equivalent +10 ").containsPattern("different +6 ");
  }
}
