package dev.relmatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A statement that plans do not model blocks the verdicts that it could change, and no others. */
class UnmodelledDdlTest {
  private static final String TABLES =
      """
      CREATE TABLE p (id INT PRIMARY KEY, n INT);
      CREATE TABLE t (a INT, b INT, s TEXT, p INT NOT NULL, FOREIGN KEY (p) REFERENCES p (id));
      """;

  private static Result evaluate(String dialect, String statements, String gold, String pred) {
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics("equivalence"))) {
      return evaluator.evaluate(
          Pair.of(SchemaReader.read(TABLES + statements, Dialects.named(dialect)), gold, pred));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          sqlite # CREATE TRIGGER g BEFORE INSERT ON t WHEN new.a < 0 BEGIN SELECT RAISE(ABORT, 'x'); END # SELECT a FROM t # SELECT abs(a) FROM t # UNKNOWN
          sqlite # CREATE TRIGGER g BEFORE INSERT ON t WHEN new.a < 0 BEGIN SELECT RAISE(ABORT, 'x'); END # SELECT n FROM p # SELECT abs(n) FROM p # DIFFERENT
          sqlite # CREATE TRIGGER g BEFORE INSERT ON t BEGIN SELECT RAISE(ABORT, 'x'); END # SELECT count(p) FROM t # SELECT count(*) FROM t # EQUIVALENT
          sqlite # CREATE TRIGGER g BEFORE UPDATE ON t BEGIN SELECT RAISE(ABORT, 'x'); END # SELECT a FROM t # SELECT b FROM t # DIFFERENT
          sqlite # CREATE TRIGGER g AFTER INSERT ON t BEGIN UPDATE t SET b = a; END # SELECT a FROM t # SELECT b FROM t # UNKNOWN
          sqlite # CREATE TRIGGER g AFTER INSERT ON t BEGIN UPDATE t SET s = 'x'; END # SELECT a FROM t # SELECT b FROM t # DIFFERENT
          sqlite # PRAGMA case_sensitive_like = ON # SELECT a FROM t WHERE s LIKE 'a%' # SELECT a FROM t WHERE s LIKE 'A%' # UNKNOWN
          sqlite # PRAGMA case_sensitive_like(true) # SELECT a FROM t WHERE s LIKE 'a' # SELECT a FROM t WHERE s = 'a' # UNKNOWN
          sqlite # PRAGMA case_sensitive_like = OFF # SELECT a FROM t WHERE s LIKE 'a%' # SELECT a FROM t WHERE s LIKE 'A%' # EQUIVALENT
          sqlite # ATTACH 'other.db' AS o # SELECT a FROM t # SELECT a FROM o.u # UNKNOWN
          sqlite # ATTACH ':memory:' AS o; CREATE TABLE o.t (a INT) # SELECT a FROM t # SELECT a FROM o.t # UNKNOWN
          sqlite # ATTACH ':memory:' AS o; CREATE TABLE o.t (a INT) # SELECT a FROM t # SELECT b FROM t # DIFFERENT
          postgres # SELECT a INTO u FROM t # SELECT a FROM t # SELECT a FROM u # UNKNOWN
          postgres # DO $$ BEGIN EXECUTE format('ALTER TABLE %I ALTER p DROP NOT NULL', 't'); END $$ # SELECT count(p) FROM t # SELECT count(*) FROM t # UNKNOWN
          postgres # CREATE FUNCTION f() RETURNS void AS 'ALTER TABLE t ADD c INT' LANGUAGE sql; SELECT f() # SELECT a FROM t # SELECT c FROM t # UNKNOWN
          postgres # CREATE FUNCTION round(float8, int) RETURNS int AS 'SELECT 1' LANGUAGE sql # SELECT 1 FROM t # SELECT round(a::float8, 2) FROM t # UNKNOWN
          postgres # ALTER TABLE p ENABLE ROW LEVEL SECURITY # SELECT a FROM t # SELECT a FROM t JOIN p ON p.id = t.p # UNKNOWN
          postgres # ALTER TABLE t ENABLE ROW LEVEL SECURITY # SELECT a FROM t # SELECT a FROM t JOIN p ON p.id = t.p # EQUIVALENT
          postgres # CREATE RULE r AS ON INSERT TO t DO INSTEAD NOTHING # SELECT a FROM t # SELECT b FROM t # UNKNOWN
          postgres # CREATE FUNCTION f() RETURNS trigger AS $$ BEGIN NEW.b := NEW.a; RETURN NEW; END $$ LANGUAGE plpgsql; CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f() # SELECT a FROM t # SELECT b FROM t # UNKNOWN
          mysql # CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.b = NEW.a # SELECT a FROM t # SELECT b FROM t # UNKNOWN
          mysql # SET sql_mode = 'PIPES_AS_CONCAT' # SELECT a || b FROM t # SELECT a OR b FROM t # UNKNOWN
          mysql # SET sql_mode = 'PIPES_AS_CONCAT' # SELECT count(p) FROM t # SELECT count(*) FROM t # EQUIVALENT
          """)
  void blocksOnlyAffectedVerdicts(
      String dialect, String statements, String gold, String pred, Verdict expected) {
    Result result = evaluate(dialect, statements, gold, pred);
    assertThat(result.verdict()).as(result.reason()).isEqualTo(expected);
  }

  @Test
  void listsWarningsOfQueriedTables() {
    String ddl = "CREATE TABLE orders (a INT REFERENCES missing);";
    assertThat(evaluate("sqlite", ddl, "SELECT a FROM orders", "SELECT 1").schemaWarnings())
        .containsExactly(
            "line 3: orders: dropped the foreign key from a to missing: there is no such table");
    assertThat(evaluate("sqlite", ddl, "SELECT a FROM t", "SELECT 1").schemaWarnings()).isEmpty();
  }
}
