package dev.relmatch.sql.bind;

import com.google.common.base.Ascii;
import dev.relmatch.sql.PlanningException;
import java.util.ArrayList;
import java.util.List;

/**
 * One case of a dialect's plan fixture: a query, and after {@code ==>} its expected plan or error.
 */
record PlanCase(String sql, String expected) {
  static final String EXPECTED_PREFIX = "  ==> ";

  static List<PlanCase> loadCases(String dialect) {
    List<String> lines = BinderFixtures.readLines(dialect + "-plans.txt");
    List<PlanCase> cases = new ArrayList<>();
    for (int index = 0; index < lines.size(); index += 2) {
      cases.add(
          new PlanCase(lines.get(index), lines.get(index + 1).substring(EXPECTED_PREFIX.length())));
    }
    return cases;
  }

  static String formatBindResult(Planner planner, String sql) {
    try {
      return CompactPlanFormatter.format(planner.bind(sql).root());
    } catch (PlanningException e) {
      String kind = e.isUnknownName() ? "unknown_name" : Ascii.toLowerCase(e.getKind().name());
      return kind + ": " + e.getMessage();
    }
  }

  boolean isInvalid() {
    return expected.startsWith("invalid: ") || expected.startsWith("unknown_name: ");
  }

  boolean isUnsupported() {
    return expected.startsWith("unsupported: ");
  }
}
