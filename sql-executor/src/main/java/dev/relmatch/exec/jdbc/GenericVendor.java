package dev.relmatch.exec.jdbc;

import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.print.IdentifierQuoter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A server with a user-supplied driver. Read-only mode and timeouts are set only through the
 * standard JDBC API.
 */
class GenericVendor implements Vendor {
  /**
   * Functions of Spark, Hive, ClickHouse and others that access files or hosts, execute code, or
   * sleep.
   */
  private static final Pattern FORBIDDEN_FUNCTIONS =
      Pattern.compile(
          "(try_)?reflect2?|java_method|transform|in_file|input|executable|.*sleep.*|.*dblink.*"
              + "|(file|url|s3|gcs|oss|cosn|hdfs|azure|iceberg|deltalake|hudi|remote|cluster).*"
              + "|mysql|postgresql|sqlite|mongodb|redis|jdbc|odbc|hive|glob|query|sys_.*|pg_.*"
              + "|read_.*|.*_scan|csv(read|write)|load_.*|http_.*|open(rowset|query|datasource)");

  /** Spark reads a path that is qualified by its format, and INSERT OVERWRITE may follow WITH. */
  private static final Set<String> FORBIDDEN_NAMES =
      Set.of(
          "parquet.",
          "csv.",
          "json.",
          "orc.",
          "text.",
          "avro.",
          "delta.",
          "binaryfile.",
          "system.",
          "overwrite",
          "settings");

  private final @Nullable Dialect dialect;

  /** {@code dialect} is null if the URL does not identify one. */
  GenericVendor(@Nullable Dialect dialect) {
    this.dialect = dialect;
  }

  @Override
  public Connection connect(JdbcUrl url) throws SQLException {
    return url.connect(new Properties());
  }

  @Override
  public ReadOnlyValidator configureReadOnly(ServerConnection connection) throws SQLException {
    try {
      connection.connection.setReadOnly(true);
    } catch (SQLFeatureNotSupportedException _) {
      // Hive's driver has no read-only mode, so only the validator prevents writes.
    }
    return new ReadOnlyValidator(
        dialect == null ? Dialects.getStandard() : dialect,
        FORBIDDEN_FUNCTIONS.asMatchPredicate(),
        FORBIDDEN_NAMES);
  }

  @Override
  public void setStatementTimeout(ServerConnection connection, long timeoutMillis) {}

  @Override
  public int getFetchSize() {
    return 100;
  }

  @Override
  public String readDdl(ServerConnection connection) throws SQLException {
    if (dialect == null) {
      throw new SQLException(
          "relmatch cannot read this engine's schema; give its DDL with --schemas");
    }
    // Spark lists the namespace first, and Hive and ClickHouse only the name.
    int column =
        connection.connection.getMetaData().getDatabaseProductName().contains("Spark") ? 2 : 1;
    StringBuilder ddl = new StringBuilder();
    for (String name : connection.queryStrings("SHOW TABLES", column)) {
      ddl.append(
          String.join(
              "\n",
              connection.queryStrings(
                  "SHOW CREATE TABLE " + IdentifierQuoter.quote(name, dialect), 1)));
      ddl.append(";\n");
    }
    return ddl.toString();
  }
}
