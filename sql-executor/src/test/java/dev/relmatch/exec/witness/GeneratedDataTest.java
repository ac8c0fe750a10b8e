package dev.relmatch.exec.witness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.exec.Rows;
import dev.relmatch.exec.interpreter.CandidateAbortedException;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.exec.witness.data.CandidateDatabase;
import dev.relmatch.exec.witness.data.DatabaseGenerator;
import dev.relmatch.exec.witness.data.SchemaConstraints;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Differential tests of the generator and the interpreter against SQLite. */
class GeneratedDataTest {
  private static final String DDL =
      """
      CREATE TABLE unit (
        code TEXT PRIMARY KEY CHECK (length(code) = 3), label TEXT COLLATE NOCASE UNIQUE,
        head INTEGER NOT NULL REFERENCES staff (id));
      CREATE TABLE staff (
        id INTEGER PRIMARY KEY CHECK (id > 100), name TEXT COLLATE NOCASE, pay REAL, grade INTEGER,
        hired DATE NOT NULL, quit DATE, unit TEXT NOT NULL REFERENCES unit (code),
        boss INTEGER REFERENCES staff (id), twice INTEGER GENERATED ALWAYS AS (grade * 2),
        CHECK (quit > hired));
      CREATE TABLE shift (
        day DATE, slot INTEGER CHECK (slot IN (1, 2, 3)), who TEXT REFERENCES staff (id),
        PRIMARY KEY (day, slot));
      CREATE TABLE note (
        day DATE NOT NULL, slot INTEGER NOT NULL, body, FOREIGN KEY (day, slot) REFERENCES shift);
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.name, b.name FROM staff a JOIN staff b ON a.boss = b.id WHERE a.pay > b.pay",
        "SELECT label, count(s.id), sum(pay), avg(grade) FROM unit LEFT JOIN staff s ON code = unit AND grade > 2 GROUP BY code",
        "SELECT s.id, day FROM staff s FULL JOIN shift ON who = s.id WHERE slot IS NOT 2",
        "SELECT body, who FROM note JOIN shift USING (day, slot) WHERE strftime('%Y-%m', day) = '1999-02'",
        "SELECT id, twice FROM staff WHERE twice = 14 AND julianday(quit) - julianday(hired) > 30",
        "SELECT name, max(pay), count(DISTINCT grade) FROM staff GROUP BY unit HAVING count(*) > 1",
        "SELECT DISTINCT name FROM staff ORDER BY grade DESC NULLS FIRST LIMIT 2 OFFSET 1",
        "SELECT id FROM staff WHERE grade NOT IN (SELECT slot FROM shift) OR boss IN (SELECT head FROM unit)",
        "SELECT (SELECT name FROM staff b WHERE b.boss = a.id ORDER BY pay) FROM staff a",
        "SELECT name FROM staff UNION SELECT label FROM unit EXCEPT SELECT who FROM shift",
        "SELECT grade FROM staff INTERSECT SELECT slot FROM shift UNION ALL SELECT body FROM note",
        "SELECT group_concat(grade, '-'), group_concat(DISTINCT grade), total(pay) FROM staff GROUP BY unit",
        "SELECT group_concat(id ORDER BY pay DESC), count(*) FILTER (WHERE grade < 3) FROM staff",
        "SELECT id, rank() OVER w, dense_rank() OVER w, cume_dist() OVER w, percent_rank() OVER w FROM staff WINDOW w AS (PARTITION BY unit ORDER BY grade)",
        "SELECT id, lag(pay, 1, 0) OVER (ORDER BY id), lead(pay, 2) OVER (ORDER BY id), ntile(3) OVER (ORDER BY id) FROM staff",
        "SELECT id, row_number() OVER (ORDER BY grade) FROM staff",
        "SELECT sum(pay) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), last_value(pay) OVER (ORDER BY id DESC) FROM staff",
        "SELECT id, count(*) OVER (ORDER BY grade DESC RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING), max(id) OVER (ORDER BY grade GROUPS BETWEEN 2 PRECEDING AND 1 PRECEDING) FROM staff",
        "SELECT unit, sum(count(*)) OVER (ORDER BY unit) FROM staff GROUP BY unit",
        "WITH RECURSIVE up(id) AS (SELECT id FROM staff WHERE grade = 1 UNION SELECT boss FROM staff JOIN up USING (id)) SELECT * FROM up",
        "SELECT grade / 2, grade % 3, -pay, pay / grade, name || grade, name + 1, CAST(pay AS INTEGER), round(pay, 1) FROM staff",
        "SELECT body > 2, body = '2', coalesce(body, 0), iif(body, 1, 2), body LIKE 'a%' FROM note"
      })
  void generatesValidRowsAndInterpretsConsistentlyWithSqlite(String sql) throws SQLException {
    int validCount = 0;
    int nonEmptyResultCount = 0;
    try (WitnessSearchFixture fixture = new WitnessSearchFixture(DDL);
        Sandbox sandbox = fixture.engine.openSandbox();
        MeteredSandbox meteredSandbox =
            new MeteredSandbox(
                fixture.planner.getSchema(), fixture.engine, sandbox, 1, Sandbox.DEFAULT_CLOCK);
        WitnessReplay replay = new WitnessReplay(DDL, "")) {
      QueryUnderTest query = new QueryUnderTest(fixture.planQuery(sql), meteredSandbox);
      DatabaseGenerator generator =
          new DatabaseGenerator(
              new SchemaConstraints(fixture.planner),
              query.toGeneratorInput(),
              query.toGeneratorInput(),
              meteredSandbox.operators,
              meteredSandbox.stepBudget,
              1);
      for (int round = 0; round < 60; round++) {
        CandidateDatabase database =
            generator.generateSmallDatabase(
                List.of(DatabaseGenerator.Mode.values()).get(round % 5 / 2));
        if (!database.isValid()) {
          continue;
        }
        validCount++;
        String inserts = fixture.engine.formatInserts(database.toTableRows());
        replay.executeScript("BEGIN; " + inserts);
        assertThat(replay.queryRows("PRAGMA foreign_key_check")).as(inserts).isEmpty();
        assertThat(
                replay.queryRows("SELECT * FROM staff WHERE hired IS NOT date(hired, '+0 days')"))
            .isEmpty();
        replay.executeScript("ROLLBACK");
        assertThat(meteredSandbox.loadDatabase(database)).as(inserts).isTrue();
        Rows rows = query.run();
        nonEmptyResultCount += rows.rows().isEmpty() ? 0 : 1;
        try {
          assertThat(query.verifyAgainstEngine(database, rows))
              .as("%s gives %s", inserts, rows)
              .isNotNull();
        } catch (CandidateAbortedException _) {
          validCount--;
        }
      }
    }
    assertThat(validCount).as("valid databases of 60").isGreaterThan(35);
    assertThat(nonEmptyResultCount).as("databases with a result").isGreaterThan(10);
  }

  @Provide
  Arbitrary<String> generateConditions() {
    Arbitrary<String> predicate =
        Combinators.combine(
                Arbitraries.of("pay", "grade", "name", "boss", "pay / 3", "length(name)", "hired"),
                Arbitraries.of("=", "<", ">=", "<>", "LIKE", "IS"),
                Arbitraries.of(
                    "2", "1.5", "'a'", "'2020-01-14'", "grade", "(SELECT max(slot) FROM shift)"))
            .as((left, comparison, right) -> left + " " + comparison + " " + right);
    return Combinators.combine(predicate, Arbitraries.of(" AND ", " OR ", " AND NOT "), predicate)
        .as((left, connective, right) -> "(" + left + connective + right + ")");
  }

  @Property(tries = 60, seed = "3")
  void neverRefutesAnEquivalentPair(
      @ForAll("generateConditions") String condition, @ForAll long templateSelector) {
    List<String> partitions = new ArrayList<>();
    for (String partitionCondition :
        List.of(condition, "NOT " + condition, condition + " IS NULL")) {
      partitions.add("SELECT * FROM staff WHERE " + partitionCondition);
    }
    List<String> templates =
        List.of(
            "SELECT name, pay FROM %s ORDER BY grade LIMIT 2",
            "SELECT DISTINCT name FROM %s",
            "SELECT name, avg(pay / 3), group_concat(grade) FROM %s GROUP BY unit",
            "SELECT id, row_number() OVER (ORDER BY grade) FROM %s ORDER BY pay");
    String template = templates.get(Math.floorMod(templateSelector, templates.size()));
    String unpartitioned = template.replace("%s", "staff");
    String partitioned = template.replace("%s", "(" + String.join(" UNION ALL ", partitions) + ")");
    try (WitnessSearchFixture fixture = new WitnessSearchFixture(DDL)) {
      assertThat(fixture.findWitness(unpartitioned, partitioned).witness()).isNull();
    }
  }
}
