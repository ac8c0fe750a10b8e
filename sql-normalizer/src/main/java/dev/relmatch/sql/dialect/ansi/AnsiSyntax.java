package dev.relmatch.sql.dialect.ansi;

import dev.relmatch.grammar.Syntax;
import dev.relmatch.grammar.SyntaxFeature;

/** The grammar of standard SQL, with Calcite's precedence. */
final class AnsiSyntax {
  static final Syntax SYNTAX =
      Syntax.builder()
          .infix("OR")
          .infix("AND")
          .prefix("NOT")
          .infix("IS")
          .infix("= <> != < <= > >=")
          .nonAssociative("IN BETWEEN LIKE SIMILAR")
          .infix("+ -")
          .infix("* / % ||")
          .prefix("- +")
          .infix("COLLATE [")
          .keywords("ARRAY FETCH FULL INTERVAL LATERAL QUALIFY SYMMETRIC TABLE UNKNOWN")
          .intervalUnits("YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND")
          .clauseWords("ASOF FETCH FOR FULL OFFSET QUALIFY TABLESAMPLE")
          .niladicFunctions(
              """
              CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP
              SESSION_USER SYSTEM_USER USER
              """)
          .features(
              SyntaxFeature.FIELDS,
              SyntaxFeature.NULLS_FIRST_OR_LAST,
              SyntaxFeature.COMMA_IS_JOIN,
              SyntaxFeature.IS_DISTINCT_FROM,
              SyntaxFeature.FILTER,
              SyntaxFeature.DATE_LITERALS,
              SyntaxFeature.STRING_PREFIXES,
              SyntaxFeature.NUMERIC_INTERVALS)
          .build();

  private AnsiSyntax() {}
}
