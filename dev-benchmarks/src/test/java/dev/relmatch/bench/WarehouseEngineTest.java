package dev.relmatch.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.reflect.Reflection;
import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.Verdict;
import dev.relmatch.bench.reference.ReferenceEngine;
import dev.relmatch.bench.reference.ReferenceSession;
import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Rows;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.schema.Schema;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code --engine} on the reference engines, through a minimal JDBC driver. */
class WarehouseEngineTest {
  @ParameterizedTest
  @ValueSource(strings = {"spark", "clickhouse"})
  void findsWitnessInScratchDatabase(String dialect) throws SQLException {
    ReferenceDriver driver = ReferenceDriver.register(dialect, true);
    Schema schema = SchemaReader.read("CREATE TABLE t (a INT)", Dialects.named(dialect));
    try (Evaluator evaluator = Evaluator.create(driver.createSettings())) {
      Result result =
          evaluator.evaluate(
              Pair.of(schema, "SELECT a FROM t WHERE a > 1", "SELECT a FROM t WHERE a >= 1"));
      assertThat(result.verdict()).isEqualTo(Verdict.DIFFERENT);
      assertThat(Objects.requireNonNull(result.witnessView()).engine()).isEqualTo("server");
      for (String table :
          List.of("catalog.private.t", "IDENTIFIER('private')", "merge('private', '')")) {
        evaluator.evaluate(Pair.of(schema, "SELECT a FROM t", "SELECT a FROM " + table));
      }
    } finally {
      DriverManager.deregisterDriver(driver);
    }
    assertThat(driver.statements).noneMatch(sql -> sql.contains("private"));
    try (ReferenceSession session = driver.openSession()) {
      assertThat(((Rows) session.execute(List.of("SHOW DATABASES")).getFirst()).rows())
          .noneMatch(row -> driver.statements.contains("CREATE DATABASE " + row.getFirst()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark", "clickhouse"})
  void refusesDriverThatIgnoresUse(String dialect) throws SQLException {
    ReferenceDriver driver = ReferenceDriver.register(dialect, false);
    try {
      assertThatThrownBy(() -> Evaluator.create(driver.createSettings()).close())
          .hasMessageContaining("not the scratch database");
    } finally {
      DriverManager.deregisterDriver(driver);
    }
  }

  /** Sends each statement to {@code engine} and records it. Results have integers or text. */
  private record ReferenceDriver(ReferenceEngine engine, boolean sendsUse, List<String> statements)
      implements Driver {
    static ReferenceDriver register(String dialect, boolean sendsUse) throws SQLException {
      ReferenceEngine engine = ReferenceEngine.listForDialect(dialect).getFirst();
      assumeTrue(engine.isAvailable(), engine.urlVariable() + " is not set");
      ReferenceDriver driver = new ReferenceDriver(engine, sendsUse, new CopyOnWriteArrayList<>());
      DriverManager.registerDriver(driver);
      return driver;
    }

    Settings createSettings() {
      return Settings.DEFAULT.withEngine("jdbc:" + engine.dialect() + "://127.0.0.1/test");
    }

    ReferenceSession openSession() {
      ReferenceSession session = engine.openSession();
      if (engine.dialect().equals("spark")) {
        // The test server's default catalog has no databases.
        session.execute(List.of("USE spark_catalog"));
      }
      return session;
    }

    @Override
    public Connection connect(String url, Properties properties) {
      ReferenceSession session = openSession();
      AtomicBoolean closed = new AtomicBoolean();
      return Reflection.newProxy(
          Connection.class,
          (_, method, _) -> {
            if (method.getName().equals("close") && !closed.getAndSet(true)) {
              session.close();
            }
            return switch (method.getName()) {
              case "isClosed" -> closed.get();
              case "isReadOnly" -> false;
              case "createStatement" -> createStatement(session);
              default -> null;
            };
          });
    }

    private Statement createStatement(ReferenceSession session) {
      return Reflection.newProxy(
          Statement.class,
          (_, method, arguments) -> {
            if (!method.getName().startsWith("execute")) {
              return null;
            }
            String sql = (String) arguments[0];
            statements.add(sql);
            Outcome outcome =
                session
                    .execute(List.of(sendsUse || !sql.startsWith("USE") ? sql : "SELECT 1"))
                    .getFirst();
            if (outcome instanceof Outcome.Failure failure) {
              throw new SQLException(failure.message());
            }
            return method.getName().equals("execute") ? false : createResultSet((Rows) outcome);
          });
    }

    private static ResultSet createResultSet(Rows rows) {
      AtomicInteger rowIndex = new AtomicInteger(-1);
      ResultSetMetaData metadata =
          Reflection.newProxy(
              ResultSetMetaData.class,
              (_, method, arguments) ->
                  switch (method.getName()) {
                    case "getColumnCount" -> rows.columns().size();
                    case "getColumnType" -> Types.BIGINT;
                    default -> rows.columns().get((int) arguments[0] - 1);
                  });
      return Reflection.newProxy(
          ResultSet.class,
          (_, method, arguments) ->
              switch (method.getName()) {
                case "next" -> rowIndex.incrementAndGet() < rows.rows().size();
                case "getMetaData" -> metadata;
                case "close" -> null;
                default -> rows.rows().get(rowIndex.get()).get((int) arguments[0] - 1);
              });
    }

    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith("jdbc:" + engine.dialect() + ":");
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
      return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
      return 1;
    }

    @Override
    public int getMinorVersion() {
      return 0;
    }

    @Override
    public boolean jdbcCompliant() {
      return false;
    }

    @Override
    public Logger getParentLogger() {
      return Logger.getGlobal();
    }
  }
}
