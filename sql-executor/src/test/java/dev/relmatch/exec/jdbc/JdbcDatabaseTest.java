package dev.relmatch.exec.jdbc;

import static dev.relmatch.exec.Outcomes.assertFailure;
import static dev.relmatch.exec.Outcomes.formatOutcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.exec.DatabaseException;
import dev.relmatch.exec.TestServer;
import dev.relmatch.exec.TestServer.UserDatabase;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcDatabaseTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final String[] SETUP_STATEMENTS = {
    "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(9) NOT NULL UNIQUE, price DECIMAL(5, 2) CHECK (price > 0), sold DATE)",
    "CREATE TABLE part (item_id INT, FOREIGN KEY (item_id) REFERENCES item (id))",
    "CREATE VIEW dear AS SELECT id FROM item WHERE price > 1",
    "INSERT INTO item VALUES (1, 'pen', 1.50, '2020-02-29'), (2, 'ink', NULL, NULL)"
  };

  /** Each is harmless on the test database even if validation accepted it. */
  private static final List<String> FORBIDDEN =
      List.of(
          "DELETE FROM item",
          "SELECT 1; DELETE FROM item",
          "SELECT id INTO other FROM item",
          "SELECT id FROM item FOR UPDATE");

  private static final List<String> FORBIDDEN_IN_POSTGRES =
      List.of(
          "WITH gone AS (DELETE FROM item RETURNING id) SELECT * FROM gone",
          "SELECT pg_sleep(0)",
          "SELECT pg_catalog.\"pg_sleep\" /**/ (0)",
          "SELECT (0::float).pg_sleep",
          "SELECT U&\"pg_sl\\0065ep\"(0)",
          "SELECT pg_read_file('PG_VERSION')",
          "SELECT pg_advisory_lock(1)",
          "SELECT set_config('statement_timeout', '0', false)",
          "SELECT query_to_xml('SELECT 1', true, true, '')",
          "SELECT count(*) FROM pg_shadow");

  private static final List<String> FORBIDDEN_IN_MYSQL =
      List.of(
          "SELECT sleep(0)",
          "SELECT slëep(0)",
          "SELECT /*! sleep(0), */ 1",
          "SELECT load_file('')",
          "SELECT get_lock('test', 0)",
          "SELECT benchmark(1, 1)",
          "SELECT @x := 1",
          "SELECT 1 INTO OUTFILE ''",
          "SELECT count(*) FROM mysql.user",
          "SELECT id FROM item LOCK IN SHARE MODE");

  @ParameterizedTest
  @EnumSource
  void readsRowsAndSchema(TestServer server) throws SQLException {
    try (UserDatabase userDatabase = server.createDatabase(SETUP_STATEMENTS);
        JdbcDatabase database = JdbcDatabase.open(userDatabase.url())) {
      assertThat(
              formatOutcome(
                  database.run("SELECT *, id = 1, '?;' FROM item ORDER BY id; -- end", TIMEOUT)))
          .isEqualTo("[[1, pen, 1.50, 2020-02-29, 1, ?;], [2, ink, null, null, 0, ?;]]");
      assertThat(assertFailure(database.run("SELECT nam FROM item", TIMEOUT)).message())
          .contains("nam")
          .doesNotContain("conn=");
      assertThat(formatOutcome(database.run("SELECT (SELECT id FROM item)", TIMEOUT)))
          .isEqualTo("ERROR");
      if (server == TestServer.MYSQL) {
        assertThat(formatOutcome(database.run("SELECT 1 --/**/2", TIMEOUT))).isEqualTo("[[3]]");
      }
      assertThat(database.name()).doesNotContain("password");

      Schema schema = SchemaReader.read(database.readDdl(), database.getDialect());
      Table item = schema.table("item").orElseThrow();
      assertThat(schema.dialect().getBase()).isEqualTo(server.getDialect());
      assertThat(item.keys()).hasSize(2);
      assertThat(item.checks()).hasSize(1);
      assertThat(schema.table("part").orElseThrow().foreignKeys()).hasSize(1);
      assertThat(schema.view("dear")).isPresent();
    }
  }

  @ParameterizedTest
  @EnumSource
  void rejectsQueriesWithSideEffects(TestServer server) throws SQLException {
    try (UserDatabase userDatabase = server.createDatabase(SETUP_STATEMENTS);
        JdbcDatabase database = JdbcDatabase.open(userDatabase.url())) {
      for (List<String> queries :
          List.of(
              FORBIDDEN,
              server == TestServer.POSTGRES ? FORBIDDEN_IN_POSTGRES : FORBIDDEN_IN_MYSQL)) {
        assertThat(queries)
            .allSatisfy(
                sql -> assertThat(formatOutcome(database.run(sql, TIMEOUT))).isEqualTo("REFUSED"));
      }
      TestServer.executeStatements(
          userDatabase.url(),
          server == TestServer.POSTGRES
              ? "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM item RETURNING 1'"
              : "CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM item; RETURN 1; END");
      assertThat(formatOutcome(database.run("SELECT wipe()", TIMEOUT))).isEqualTo("REFUSED");
      assertThat(TestServer.executeStatements(userDatabase.url(), "SELECT count(*) FROM item"))
          .containsExactly("2");
    }
  }

  @ParameterizedTest
  @EnumSource
  void recoversAfterTimeAndSizeLimits(TestServer server) throws SQLException {
    String seriesTable =
        server == TestServer.POSTGRES
            ? "generate_series(1, 3000)"
            : "(WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999) SELECT i FROM n)";
    try (UserDatabase userDatabase = server.createDatabase(SETUP_STATEMENTS);
        JdbcDatabase database = JdbcDatabase.open(userDatabase.url())) {
      String join =
          "SELECT count(*) FROM "
              + seriesTable
              + " d, "
              + seriesTable
              + " a, "
              + seriesTable
              + " b, "
              + seriesTable
              + " c";
      assertThat(formatOutcome(database.run(join, Duration.ofMillis(100)))).isEqualTo("TIME_LIMIT");
      assertThat(
              formatOutcome(
                  database.run("SELECT repeat('x', 1000000) FROM " + seriesTable + " a", TIMEOUT)))
          .isEqualTo("SIZE_LIMIT");
      assertThat(formatOutcome(database.run("SELECT count(*) FROM item", TIMEOUT)))
          .isEqualTo("[[2]]");
    }
  }

  @ParameterizedTest
  @EnumSource
  void omitsStoredValuesFromErrors(TestServer server) throws SQLException {
    List<String> queries =
        server == TestServer.POSTGRES
            ? List.of(
                "SELECT CAST(string_agg(email, ',') AS integer) FROM person",
                "SELECT email::regclass FROM person",
                "SELECT date_trunc(email, now()) FROM person",
                "SELECT now() AT TIME ZONE (SELECT email FROM person)")
            : List.of(
                "SELECT extractvalue('<a/>', concat('~', (SELECT email FROM person)))",
                "SELECT updatexml('<a/>', concat('~', (SELECT email FROM person WHERE id = 1)), '')",
                "SELECT * FROM (SELECT extractvalue(1, concat('~', (SELECT max(email) FROM person)))) t",
                "SELECT 9223372036854775807 + (SELECT length(email) FROM person)");
    try (UserDatabase userDatabase =
            server.createDatabase(
                "CREATE TABLE person (id INT PRIMARY KEY, email VARCHAR(30))",
                "INSERT INTO person VALUES (1, 'secret')");
        JdbcDatabase database = JdbcDatabase.open(userDatabase.url())) {
      assertThat(queries)
          .allSatisfy(sql ->
              assertThat(assertFailure(database.run(sql, TIMEOUT)).message())
                  .contains("SQLSTATE")
                  .doesNotContain("secret"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&sslMode=PREFERRED", "&useSSL=false&allowPublicKeyRetrieval=true"})
  void connectsToMysqlServerWithoutVerifiableCertificate(String parameters) {
    String url = TestServer.MYSQL.getUrl().replaceFirst("&sslMode=\\w+", "") + parameters;
    try (JdbcDatabase database = JdbcDatabase.open(url)) {
      assertThat(formatOutcome(database.run("SELECT 1", TIMEOUT))).isEqualTo("[[1]]");
    }
  }

  @Test
  void usesTlsIfMysqlServerOffersIt() throws SQLException {
    String url = TestServer.MYSQL.getUrl().replaceFirst("&sslMode=\\w+", "");
    try (ServerConnection connection = new ServerConnection(new JdbcUrl(url), new MysqlVendor())) {
      boolean offersTls =
          !connection.queryStrings("SHOW VARIABLES LIKE 'have_ssl'", 2).contains("DISABLED");

      assertThat(
              connection
                  .queryStrings("SHOW STATUS LIKE 'Ssl_version'", 2)
                  .getFirst()
                  .startsWith("TLS"))
          .isEqualTo(offersTls);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "user=a, preferred",
    "sslMode=VERIFY_IDENTITY, verify_identity",
    "user=a&useSSL=true, verify-full",
    "useSsl=false, disable",
    "serverSslCert=ca.pem, verify-ca",
    "requireSSL=true, trust"
  })
  void derivesSslModeFromUrl(String parameters, String expectedMode) {
    assertThat(MysqlTlsConnector.resolveSslMode(new JdbcUrl("jdbc:mysql://host/db?" + parameters)))
        .isEqualTo(expectedMode);
  }

  @ParameterizedTest
  @EnumSource
  void redactsPasswordOnAuthenticationFailure(TestServer server) {
    String url = server.getUrl().replaceFirst("password=.*", "password=wr0ng");
    assertThatThrownBy(() -> JdbcDatabase.open(url))
        .isInstanceOf(DatabaseException.class)
        .hasMessageContaining("127.0.0.1")
        .hasMessageNotContaining("wr0ng")
        .hasNoCause();
  }
}
