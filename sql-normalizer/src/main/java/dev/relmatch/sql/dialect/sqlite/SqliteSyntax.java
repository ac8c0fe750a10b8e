package dev.relmatch.sql.dialect.sqlite;

import dev.relmatch.grammar.Syntax;
import dev.relmatch.grammar.SyntaxFeature;

/** SQLite's grammar. */
final class SqliteSyntax {
  static final Syntax SYNTAX =
      Syntax.builder()
          .infix("OR")
          .infix("AND")
          .prefix("NOT")
          .infix("= == <> != IS ISNULL NOTNULL IN BETWEEN LIKE GLOB REGEXP MATCH")
          .infix("< <= > >=")
          .infix("& | << >>")
          .infix("+ -")
          .infix("* / %")
          .infix("|| -> ->>")
          .infix("COLLATE")
          .prefix("- + ~")
          .keywords("FULL INDEXED")
          .clauseWords("FULL INDEXED")
          .niladicFunctions("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP")
          .reserved(
              """
              ADD ALTER AUTOINCREMENT CHECK COMMIT CONSTRAINT CREATE DEFAULT DEFERRABLE DELETE DROP
              ESCAPE FOREIGN INDEX INSERT INTO ISNULL NOTHING NOTNULL PRIMARY REFERENCES RETURNING
              SET TABLE TO TRANSACTION UNIQUE UPDATE
              """)
          .features(
              SyntaxFeature.FLAT_SET_OPERATIONS,
              SyntaxFeature.LIMIT_WITH_COMMA,
              SyntaxFeature.NULLS_FIRST_OR_LAST,
              SyntaxFeature.COMMA_IS_JOIN,
              SyntaxFeature.OPTIONAL_INNER_JOIN_CONDITION,
              SyntaxFeature.OPTIONAL_OUTER_JOIN_CONDITION,
              SyntaxFeature.EXTENDED_IN,
              SyntaxFeature.IS_DISTINCT_FROM,
              SyntaxFeature.IS_ANY_EXPRESSION,
              SyntaxFeature.FILTER,
              SyntaxFeature.STRINGS_AS_NAMES,
              SyntaxFeature.STRINGS_AS_ALIASES)
          .unparsedWords(
              """
              DELETE INSERT INTO MERGE NATURAL OUTER RAISE REPLACE UPDATE
              """)
          .unparsedSequences(
              // TRUE as a name, and functions that are named by keywords
              "(TRUE|FALSE) »|(ROLLUP|CUBE|ANY|SOME|ROW) \\( ",
              // Keywords that fall back to names, and rarer joins
              "(»|» \\S+) (WITH|FULL|INDEXED|LEFT|RIGHT|INNER|CROSS|TRUE|FALSE|ALL|DISTINCT) |(WITH|FULL|LEFT|RIGHT|INNER|CROSS|CAST|OVER|FILTER|DISTINCT|ALL) (\\S+ )?»",
              // A table function after IN, an empty type, and other parameters
              "IN .*» \\(|AS » \\)|parameter|» # |\\( » ORDER")
          .build();

  private SqliteSyntax() {}
}
