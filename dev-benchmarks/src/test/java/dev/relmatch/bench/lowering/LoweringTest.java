package dev.relmatch.bench.lowering;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.bench.lowering.RoundTripChecker.Agreement;
import dev.relmatch.bench.lowering.RoundTripChecker.RoundTrip;
import dev.relmatch.graph.relnode.LoweredQuery;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.ddl.SchemaReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the RelNodes of the rule fixtures' SQLite queries against SQLite. */
class LoweringTest {
  private static final Path FIXTURES =
      Path.of("../sql-normalizer/src/test/resources/dev/relmatch/sql/canonical");

  @Test
  void keepsRowsOfRuleFixtures() throws IOException {
    Planner planner =
        new Planner(SchemaReader.read(Files.readString(FIXTURES.resolve("schema.sql"))));
    List<String> queries = readQueries();
    int sameCount = 0;
    try (RoundTripChecker checker = new RoundTripChecker(planner)) {
      for (String sql : queries) {
        RelNodeValidator.validateTree(LoweredQuery.of(planner.bind(sql)).getRoot());
        RoundTrip roundTrip = checker.checkQuery(sql);
        assertThat(roundTrip.agreement())
            .as("%s%n%s", sql, roundTrip.detail())
            .isIn(Agreement.SAME_ROWS, Agreement.NO_EVIDENCE);
        sameCount += roundTrip.agreement() == Agreement.SAME_ROWS ? 1 : 0;
      }
    }
    assertThat(sameCount).isGreaterThan(queries.size() * 9 / 10);
  }

  /** A case is a title, a query and its plan; a title of another dialect starts "in DIALECT,". */
  private static List<String> readQueries() throws IOException {
    List<String> queries = new ArrayList<>();
    try (Stream<Path> files = Files.list(FIXTURES.resolve("rules"))) {
      for (Path file : files.sorted().toList()) {
        for (String section : Files.readString(file).split("\\R\\R", -1)) {
          List<String> lines = section.lines().toList();
          if (!lines.getFirst().matches("[^:]*: in \\w+,.*")) {
            queries.add(lines.get(1));
          }
        }
      }
    }
    return queries;
  }
}
