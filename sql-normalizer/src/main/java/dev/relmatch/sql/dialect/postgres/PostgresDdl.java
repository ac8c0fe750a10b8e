package dev.relmatch.sql.dialect.postgres;

import dev.relmatch.sql.dialect.DdlDialect;
import dev.relmatch.sql.dialect.DdlTrait;

/** The dialect's DDL grammar. It includes Redshift's column clauses. */
final class PostgresDdl {
  static final DdlDialect GRAMMAR =
      DdlDialect.of(
          "postgres",
          "\"",
          new DdlDialect.TypeNames(
              "TEXT", "TEXT", "NUMERIC", "DOUBLE PRECISION", "TIMESTAMP", "BYTEA"),
          "DEFERRABLE INITIALLY COMPRESSION STORAGE ENCODE DISTKEY SORTKEY IDENTITY",
          DdlTrait.ENFORCED_KEYS,
          DdlTrait.CASE_SENSITIVE_NAMES,
          DdlTrait.LOWER_CASE_NAMES,
          DdlTrait.ATTACHED_PARTITIONS,
          DdlTrait.NO_TYPE_MODIFIERS,
          DdlTrait.EXTENDED_TABLE_CONSTRAINTS,
          DdlTrait.INLINE_INDEX_OPTIONS,
          DdlTrait.MATCH_FULL,
          DdlTrait.FUNCTION_OVERLOADS,
          DdlTrait.NO_PREPARED_DDL,
          DdlTrait.ALTER_SETS_DEFAULTS,
          DdlTrait.OPT_IN_ROW_SECURITY,
          DdlTrait.KEY_AS_COLUMN_NAME,
          DdlTrait.LIKE_OPTIONS,
          DdlTrait.TRIGGER_FUNCTIONS,
          DdlTrait.PSQL_COMMANDS);

  private PostgresDdl() {}
}
