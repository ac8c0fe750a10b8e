package dev.relmatch.exec.sqlite;

import static dev.relmatch.exec.Outcomes.formatOutcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.exec.PlannedSql;
import dev.relmatch.exec.Rows;
import dev.relmatch.exec.sandbox.PreparedQuery;
import dev.relmatch.exec.sandbox.TableRows;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.schema.Schema;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteSandboxTest {
  private static final long STEP_LIMIT = 100_000;
  private static final String DDL =
      """
      CREATE TABLE person (
        id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE UNIQUE ON CONFLICT REPLACE,
        age INT DEFAULT 7 CHECK (age > 0), months INT AS (age * 12));
      CREATE TABLE "order" (a, b, c, d, e, f, g, h, i, j, k DEFAULT 1, "it's" TEXT);
      CREATE UNIQUE INDEX once ON "order" (abs(a));
      CREATE VIEW today AS SELECT date('now') AS day, count(*) AS people FROM person;
      CREATE VIRTUAL TABLE notes USING fts5(body);
      """;

  private final Schema schema = SchemaReader.read(DDL);
  private final SqliteEngine engine = new SqliteEngine(schema);
  private final SqliteSandbox sandbox = engine.openSandbox();

  @AfterEach
  void closeSandbox() {
    sandbox.close();
  }

  @Test
  void enforcesSchemaConstraints() {
    assertThat(loadRows("person", createRow(1L, "ann", 2L, null), createRow(2L, "ANN", 2L, null)))
        .isFalse();
    assertThat(loadRows("person", createRow(1L, "ann", 0L, null))).isFalse();
    assertThat(loadRows("person", createRow(null, "ann", 1L, null))).isFalse();
    assertThat(loadRows("person", createRow("one", "ann", 1L, null))).isFalse();
    assertThat(
            loadRows("order", Arrays.copyOf(createRow(1L), 12), Arrays.copyOf(createRow(-1L), 12)))
        .isFalse();
    assertThat(loadRows("person", createRow(1L, "ann", 2L, 99L), createRow(2L, null, null, null)))
        .isTrue();
    assertThat(runQuery("SELECT * FROM person"))
        .isEqualTo("[[1, ann, 2, 24], [2, null, null, null]]");
  }

  @Test
  void replacesAllRowsOnLoad() {
    PreparedQuery countQuery =
        sandbox.prepare(
            "SELECT (SELECT group_concat(name) FROM person), count(*), changes() FROM \"order\"");
    Object[] reusedRow = createRow(1L, "ann", 2L, null);
    loadRows("person", reusedRow);
    reusedRow[1] = "bob";
    loadRows("person", reusedRow);
    assertThat(formatOutcome(countQuery.run(STEP_LIMIT))).isEqualTo("[[bob, 0, 0]]");
    loadRows("order", new Object[12]);
    assertThat(formatOutcome(countQuery.run(STEP_LIMIT))).isEqualTo("[[null, 1, 0]]");
  }

  @Test
  void roundTripsRowsThroughInserts() {
    Object[] wideRow = new Object[12];
    wideRow[0] = 1.5e10;
    wideRow[11] = "o'clock";
    String inserts =
        engine.formatInserts(
            List.of(
                createTableRows("person", createRow(1L, null, null, null)),
                createTableRows("order", wideRow)));
    assertThat(inserts)
        .isEqualTo(
            """
            INSERT INTO person (id, age) VALUES (1, NULL);
            INSERT INTO "order" (a, k, "it's") VALUES (15000000000.0, NULL, 'o''clock');\
            """);
    loadRows("order", wideRow);
    try (SqliteFile replay = SqliteFile.fromScript("replay", DDL + inserts)) {
      String selectAll = "SELECT * FROM \"order\"";
      assertThat(formatOutcome(replay.run(selectAll, Duration.ofSeconds(10))))
          .isEqualTo(runQuery(selectAll));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          current_date, current_time, current_timestamp       | 2031-02-03, 04:05:00, 2031-02-03 04:05:00
          date('NOW', '-1 day'), date(), time()                | 2031-02-02, 2031-02-03, 04:05:00
          strftime('%Y'), strftime('%m', "now"), 'now'         | 2031, 02, now
          julianday(coalesce(NULL, 'now')) > julianday('2031-02-03') | 1
          substr(timediff('2032-02-03 04:05', 'now'), 1, 11)   | +0001-00-00
          (SELECT day FROM today)                              | 2031-02-03
          """)
  void readsConfiguredClock(String outputs, String expected) {
    sandbox.setClock(LocalDateTime.of(2031, 2, 3, 4, 5));
    PreparedQuery query = sandbox.prepare("SELECT " + outputs);
    assertThat(formatOutcome(query.run(STEP_LIMIT))).isEqualTo("[[" + expected + "]]");
    assertThat(query.readsClock()).isTrue();
  }

  @Test
  void preservesExplicitDateOperands() {
    PreparedQuery query =
        sandbox.prepare("WITH date(time) AS (SELECT 2459000.5) SELECT date(time) FROM date");
    assertThat(query.run(STEP_LIMIT))
        .isEqualTo(new Rows(List.of("date(time)"), List.of(List.of("2020-05-31"))));
    assertThat(query.readsClock()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT nam FROM person              | no such column: nam
          SELECT 1 FROM people                | no such table: people
          SELECT charindex(1, 2)              | no such function: charindex
          SELECT FROM person                  | near "FROM": syntax error
          DELETE FROM person                  | not a query: it starts with DELETE
          SELECT "text" FROM today            |
          SELECT body FROM notes              |
          SELECT name FROM sqlite_master      |
          """)
  void reportsSqliteErrorMessages(String sql, String expected) {
    assertThat(sandbox.validateQuery(new PlannedSql(sql, null)).orElse(null)).isEqualTo(expected);
  }

  @Test
  void enforcesLimitsAndPreservesRows() {
    loadRows("person", createRow(1L, "ann", 2L, null));
    PreparedQuery recursiveQuery =
        sandbox.prepare(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9999) SELECT max(i) FROM n");
    assertThat(formatOutcome(recursiveQuery.run(5_000))).isEqualTo("TIME_LIMIT");
    assertThat(formatOutcome(recursiveQuery.run(5_000_000))).isEqualTo("[[9999]]");
    assertThat(runQuery("WITH x AS (SELECT #a(')) DELETE FROM person --'")).isEqualTo("REFUSED");
    assertThat(runQuery("SELECT zeroblob(1e6)")).isEqualTo("SIZE_LIMIT");
    assertThat(runQuery("SELECT name FROM person")).isEqualTo("[[ann]]");
  }

  @Test
  void returnsResultsIndependentOfPreviousRuns() {
    assertThat(runQuery("SELECT random()")).isEqualTo(runQuery("SELECT random()"));
    assertThat(runQuery("SELECT count(*) FROM sqlite_master")).isEqualTo("REFUSED");
  }

  @Test
  void evaluatesScalarFunctions() {
    Expr text = Expr.Literal.of("");
    var strftime =
        sandbox.compileFunction(
            new Expr.Call(CoreFunctions.STRFTIME, List.of(text, text), Type.TEXT));
    assertThat(formatOutcome(strftime.apply(List.of("%Y", "now")))).isEqualTo("[[2024]]");
    assertThat(formatOutcome(strftime.apply(Arrays.asList("%Y", null)))).isEqualTo("[[null]]");
  }

  @Test
  void appliesMigrations() {
    Schema migrated =
        SchemaReader.read(
            "CREATE TABLE old (a); ALTER TABLE old RENAME TO t; ALTER TABLE t ADD b CHECK (b > 0)");
    try (SqliteSandbox otherSandbox = new SqliteEngine(migrated).openSandbox()) {
      assertThat(
              otherSandbox.loadRows(
                  List.of(
                      new TableRows(
                          migrated.tables().getFirst(), List.<Object[]>of(createRow(1L, 0L))))))
          .isFalse();
      assertThat(otherSandbox.validateQuery(new PlannedSql("SELECT b FROM t", null))).isEmpty();
      assertThat(otherSandbox.validateQuery(new PlannedSql("SELECT a FROM old", null)))
          .contains("no such table: old");
    }
  }

  @Test
  void acceptsNonSqliteDdl() {
    Schema nonSqliteSchema =
        SchemaReader.read("CREATE TABLE t (id INT PRIMARY KEY AUTOINCREMENT, name VARCHAR(MAX))");
    try (SqliteSandbox otherSandbox = new SqliteEngine(nonSqliteSchema).openSandbox()) {
      assertThat(
              otherSandbox.loadRows(
                  List.of(
                      new TableRows(
                          nonSqliteSchema.tables().getFirst(),
                          List.<Object[]>of(createRow(1L, 5L))))))
          .isTrue();
      assertThat(formatOutcome(otherSandbox.prepare("SELECT typeof(name) FROM t").run(STEP_LIMIT)))
          .isEqualTo("[[text]]");
    }
  }

  private String runQuery(String sql) {
    try (PreparedQuery query = sandbox.prepare(sql)) {
      return formatOutcome(query.run(STEP_LIMIT));
    }
  }

  private boolean loadRows(String table, Object[]... rows) {
    return sandbox.loadRows(List.of(createTableRows(table, rows)));
  }

  private TableRows createTableRows(String table, Object[]... rows) {
    return new TableRows(schema.table(table).orElseThrow(), new ArrayList<>(Arrays.asList(rows)));
  }

  private static Object[] createRow(Object... values) {
    return values;
  }
}
