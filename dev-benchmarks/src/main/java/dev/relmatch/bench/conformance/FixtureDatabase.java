package dev.relmatch.bench.conformance;

import dev.relmatch.bench.conformance.Fixtures.FixtureTable;
import dev.relmatch.exec.sandbox.TableRows;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.ddl.SchemaReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tables that a suite's cases read: the fixture tables and the argument tables. */
final class FixtureDatabase {
  private final Map<String, FixtureTable> tables = new LinkedHashMap<>();
  private final Planner planner;

  FixtureDatabase(ConformanceSuite suite) {
    suite.fixtures().getTables().forEach(table -> tables.put(table.name(), table));
    for (ConformanceCase testCase : suite.getCases()) {
      if (!testCase.getDomains().isEmpty()) {
        tables.computeIfAbsent(
            testCase.getArgumentTable(), _ -> suite.fixtures().createArgumentTable(testCase));
      }
    }
    planner = new Planner(SchemaReader.read(String.join(";\n", getDdl()), suite.dialect()));
  }

  Planner getPlanner() {
    return planner;
  }

  List<String> getDdl() {
    return tables.values().stream().map(FixtureTable::ddl).toList();
  }

  List<TableRows> getAllRows() {
    return tables.values().stream().map(table -> toTableRows(table.name(), table.rows())).toList();
  }

  /** Returns the rows of the tables whose names occur in {@code sql}. */
  List<TableRows> getReferencedRows(String sql) {
    List<String> words = List.of(sql.split("\\W+", -1));
    return tables.values().stream()
        .filter(table -> words.stream().anyMatch(table.name()::equalsIgnoreCase))
        .map(table -> toTableRows(table.name(), table.rows()))
        .toList();
  }

  List<List<@Nullable Object>> getArgumentRows(ConformanceCase testCase) {
    return Objects.requireNonNull(tables.get(testCase.getArgumentTable())).rows();
  }

  TableRows toTableRows(String name, List<List<@Nullable Object>> rows) {
    return new TableRows(
        planner.getSchema().table(name).orElseThrow(),
        rows.stream().<@Nullable Object[]>map(List::toArray).toList());
  }
}
