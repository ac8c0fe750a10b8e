package dev.relmatch.exec.jdbc;

import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.Dialects;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The vendor-specific operations on a database server. */
interface Vendor {
  static Vendor of(JdbcUrl url) {
    return switch (url.getScheme()) {
      case "postgresql" -> new PostgresVendor();
      case "mysql", "mariadb" -> new MysqlVendor();
      default -> {
        Dialect dialect = JdbcUrl.findDialect("jdbc:" + url.getScheme() + ":").orElse(null);
        boolean isClickhouse = Dialects.named("clickhouse").equals(dialect);
        yield dialect != null && (isClickhouse || dialect.equals(Dialects.named("spark")))
            ? new WarehouseVendor(dialect, isClickhouse)
            : new GenericVendor(dialect);
      }
    };
  }

  Connection connect(JdbcUrl url) throws SQLException;

  /** Makes a new connection read-only and returns the validator for its queries. */
  ReadOnlyValidator configureReadOnly(ServerConnection connection) throws SQLException;

  /** Sets the server-side timeout of subsequent statements to {@code timeoutMillis}. */
  void setStatementTimeout(ServerConnection connection, long timeoutMillis) throws SQLException;

  /** The number of rows to fetch at a time. */
  int getFetchSize();

  /** The statements that define the database's tables and views. */
  String readDdl(ServerConnection connection) throws SQLException;

  /** Returns the statement that sets the session's time zone. */
  default String formatTimeZoneStatement(ZoneId timeZone) {
    return timeZone.normalized() instanceof ZoneOffset offset
        ? "SET TIME ZONE INTERVAL '" + offset.getId().replace("Z", "+00:00") + "' HOUR TO MINUTE"
        : "SET TIME ZONE '" + timeZone.getId() + "'";
  }
}
