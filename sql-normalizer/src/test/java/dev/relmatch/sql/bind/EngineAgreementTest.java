package dev.relmatch.sql.bind;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.relmatch.sql.plan.Type;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Checks that the engines reject the cases marked invalid and report the planned column types for
 * the others.
 */
class EngineAgreementTest {
  @Test
  void agreesWithSqlite() throws SQLException {
    Planner planner = BinderFixtures.createPlanner("sqlite");
    SoftAssertions softly = new SoftAssertions();
    try (RandomSqliteDatabase database = new RandomSqliteDatabase(planner.getSchema(), 0)) {
      for (PlanCase planCase : PlanCase.loadCases("sqlite")) {
        if (!planCase.isUnsupported()) {
          softly
              .assertThat(database.getPrepareError(planCase.sql()) != null)
              .as(planCase.sql())
              .isEqualTo(planCase.isInvalid());
        }
      }
    }
    softly.assertAll();
  }

  @Test
  void agreesWithPostgres() throws SQLException {
    assertAgreesWithServer(
        "postgres", "RELMATCH_TEST_POSTGRES", "SET search_path = %s", "DROP SCHEMA %s CASCADE");
  }

  @Test
  void agreesWithMariadb() throws SQLException {
    assertAgreesWithServer("mysql", "RELMATCH_TEST_MARIADB", "USE %s", "DROP SCHEMA %s");
  }

  private static void assertAgreesWithServer(
      String dialect, String urlVariable, String useSchemaSql, String dropSchemaSql)
      throws SQLException {
    String url = System.getenv(urlVariable);
    assumeTrue(url != null, urlVariable + " is not set");
    Planner planner = BinderFixtures.createPlanner(dialect);
    String temporarySchema = "binder_" + UUID.randomUUID().toString().replace("-", "");
    SoftAssertions softly = new SoftAssertions();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + temporarySchema);
      try {
        statement.execute(useSchemaSql.replace("%s", temporarySchema));
        for (String ddl : planner.getSchema().statements()) {
          statement.execute(ddl);
        }
        for (PlanCase planCase : PlanCase.loadCases(dialect)) {
          if (!planCase.isUnsupported()) {
            checkCase(planCase, planner, statement, softly);
          }
        }
      } finally {
        statement.execute(dropSchemaSql.replace("%s", temporarySchema));
      }
    }
    softly.assertAll();
  }

  private static void checkCase(
      PlanCase planCase, Planner planner, Statement statement, SoftAssertions softly) {
    List<Type> actual = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(planCase.sql())) {
      ResultSetMetaData columns = result.getMetaData();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        actual.add(getColumnType(columns, column));
      }
    } catch (SQLException e) {
      softly.assertThat(planCase.isInvalid()).as("%s: %s", planCase.sql(), e.getMessage()).isTrue();
      return;
    }
    softly.assertThat(planCase.isInvalid()).as("the engine accepts %s", planCase.sql()).isFalse();
    List<Type> plannedTypes =
        planCase.isInvalid() ? List.of() : planner.bind(planCase.sql()).root().types();
    for (int column = 0; column < plannedTypes.size(); column++) {
      Type plannedType = plannedTypes.get(column);
      // An engine without a boolean type reports booleans as integers.
      boolean booleanAsInteger = plannedType.isBoolean() && actual.get(column).isInteger();
      if (!plannedType.isAny() && !booleanAsInteger) {
        softly
            .assertThat(plannedType.family())
            .as("column %s of %s", column + 1, planCase.sql())
            .isEqualTo(actual.get(column).family());
      }
    }
  }

  private static Type getColumnType(ResultSetMetaData columns, int column) throws SQLException {
    return switch (columns.getColumnType(column)) {
      case Types.BIT, Types.BOOLEAN -> Type.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Type.INTEGER;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> Type.REAL;
      // MySQL's sum of integers is a decimal, but one that holds only integers.
      case Types.DECIMAL -> columns.getScale(column) == 0 ? Type.INTEGER : Type.NUMBER;
      case Types.NUMERIC -> Type.NUMBER;
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR -> Type.TEXT;
      case Types.DATE -> Type.DATE;
      case Types.TIME -> Type.TIME;
      case Types.TIMESTAMP -> Type.TIMESTAMP;
      default -> Type.ANY;
    };
  }
}
