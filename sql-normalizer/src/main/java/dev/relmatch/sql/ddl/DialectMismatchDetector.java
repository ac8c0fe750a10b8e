package dev.relmatch.sql.ddl;

import dev.relmatch.sql.dialect.DdlDialect;
import dev.relmatch.sql.dialect.DdlTrait;
import java.util.List;
import java.util.Set;

/**
 * Rejects DDL with syntax specific to another engine, whose queries would be evaluated under the
 * wrong semantics.
 *
 * <p>Backticks and types such as {@code VARCHAR2} or {@code SMALLINT UNSIGNED} are not evidence:
 * SQLite accepts them, and databases converted to SQLite retain them.
 */
final class DialectMismatchDetector {
  private static final int HEADER_LENGTH = 300;
  private static final Set<String> MYSQL_ENGINES =
      Set.of("INNODB", "MYISAM", "ARIA", "ROCKSDB", "NDBCLUSTER");
  private static final Set<String> POSTGRES_TYPES =
      Set.of("SERIAL", "BIGSERIAL", "SMALLSERIAL", "TIMESTAMPTZ", "CITEXT");
  private static final Set<String> CLICKHOUSE_TYPES = Set.of("NULLABLE", "LOWCARDINALITY");

  private final DdlDialect ddlDialect;
  private final boolean explicitDialect;

  /**
   * Creates a detector for one script.
   *
   * @param explicitDialect whether the user specified the dialect; if true, weak evidence is
   *     ignored
   */
  DialectMismatchDetector(DdlDialect ddlDialect, boolean explicitDialect) {
    this.ddlDialect = ddlDialect;
    this.explicitDialect = explicitDialect;
  }

  void checkHeader(String script) {
    String header = script.substring(0, Math.min(script.length(), HEADER_LENGTH));
    if (explicitDialect && ddlDialect.has(DdlTrait.SINGLE_FILE_CATALOG)) {
      return;
    }
    if (header.contains("-- PostgreSQL database dump")) {
      requireDialect("postgres", "pg_dump's header");
    } else if (header.contains("-- MySQL dump") || header.contains("-- MariaDB dump")) {
      requireDialect("mysql", "mysqldump's header");
    }
  }

  void checkStatements(List<TokenCursor> statements) {
    for (TokenCursor statement : statements) {
      if (statement.isAt("CREATE") && ObjectTypes.find(statement).equals("TABLE")) {
        checkTable(statement.copy());
      }
    }
    for (TokenCursor statement :
        ddlDialect.has(DdlTrait.SINGLE_FILE_CATALOG) ? statements : List.<TokenCursor>of()) {
      checkSqliteSupport(statement);
    }
  }

  private void checkTable(TokenCursor table) {
    table.readUntil(Set.of("(", "AS", "USING"));
    if (!table.isAt("(")) {
      return;
    }
    TokenCursor body = table.readGroup();
    TokenCursor engine = table.copy();
    if (engine.seek("ENGINE")) {
      engine.accept("=");
      if (engine.peek().endsWith("MERGETREE")) {
        requireDialect("clickhouse", "a MergeTree engine");
      } else if (MYSQL_ENGINES.contains(engine.peek())) {
        requireDialect("mysql", "ENGINE=" + engine.peek());
      }
    }
    if (table.containsSequence("TBLPROPERTIES")
        || table.containsSequence("STORED", "AS")
        || table.containsSequence("PARTITIONED", "BY")
        || Set.of("PARQUET", "DELTA", "ORC", "ICEBERG").contains(table.peek(1))) {
      requireDialect("spark", "\"" + table.getExcerpt() + "\"");
    }
    if (!explicitDialect) {
      body.readItems().forEach(this::checkColumn);
    }
  }

  private void checkColumn(TokenCursor column) {
    String type = column.peek(1);
    String evidence = "\"" + column.getExcerpt() + "\"";
    if (column.isAt("CONSTRAINT")) {
      return;
    }
    if (POSTGRES_TYPES.contains(type) || column.containsSequence("::")) {
      requireDialect("postgres", evidence);
    } else if (CLICKHOUSE_TYPES.contains(type)) {
      requireDialect("clickhouse", evidence);
    } else if (!column.isAt("AUTO_INCREMENT") && column.containsSequence("AUTO_INCREMENT")) {
      requireDialect("mysql", evidence);
    }
  }

  /** Rejects statements that are common in other engines' dumps and unsupported by SQLite. */
  private static void checkSqliteSupport(TokenCursor statement) {
    boolean unsupportedAlter =
        statement.isAt("ALTER")
            && (!statement.isAt("ALTER", "TABLE")
                || statement.isAt("ALTER", "TABLE", "ONLY")
                || statement.containsSequence("FOREIGN", "KEY")
                || statement.containsSequence("PRIMARY", "KEY")
                || statement.containsSequence("UNIQUE")
                || statement.containsSequence("OWNER", "TO"));
    boolean unsupportedCreate =
        statement.isAt("CREATE")
            && Set.of(
                    "OR",
                    "SCHEMA",
                    "DATABASE",
                    "TYPE",
                    "DOMAIN",
                    "SEQUENCE",
                    "EXTENSION",
                    "EXTERNAL")
                .contains(statement.peek(1));
    if (unsupportedAlter || unsupportedCreate || statement.isAt("SET") || statement.isAt("USE")) {
      throw statement.createError(
          "invalid SQLite statement. Specify the schema's engine with --dialect: postgres, mysql,"
              + " spark, clickhouse or ansi");
    }
  }

  private void requireDialect(String detected, String evidence) {
    if (!detected.equals(ddlDialect.origin())) {
      throw new SchemaException(
          "detected dialect "
              + detected
              + " from "
              + evidence
              + (explicitDialect ? ", but the dialect is " + ddlDialect.origin() : "")
              + ". Specify --dialect "
              + detected);
    }
  }
}
