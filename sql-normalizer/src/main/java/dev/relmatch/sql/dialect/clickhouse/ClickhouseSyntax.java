package dev.relmatch.sql.dialect.clickhouse;

import dev.relmatch.grammar.Syntax;
import dev.relmatch.grammar.SyntaxFeature;

/** ClickHouse's grammar. */
final class ClickhouseSyntax {
  static final Syntax SYNTAX =
      Syntax.builder()
          .lambda()
          .infix("OR")
          .infix("AND")
          .prefix("NOT")
          .nonAssociative("IS <=>")
          .nonAssociative("BETWEEN")
          .infix("= == <> != < <= > >= IN LIKE ILIKE REGEXP")
          .infix("||")
          .infix("+ -")
          .infix("* / % DIV MOD")
          .prefix("- +")
          .infix(":: [")
          .keywords("ANTI FETCH FULL INTERVAL QUALIFY SEMI")
          .intervalUnits(
              """
              YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND
              YEARS QUARTERS MONTHS WEEKS DAYS HOURS MINUTES SECONDS MILLISECONDS MICROSECONDS
              """)
          .clauseWords(
              """
              ANTI ANY ARRAY ASOF FETCH FINAL FORMAT FULL GLOBAL LOCAL OFFSET PASTE PREWHERE QUALIFY
              SAMPLE SEMI SETTINGS
              """)
          .niladicFunctions("CURRENT_DATE CURRENT_TIMESTAMP")
          .features(
              SyntaxFeature.LIMIT_BY,
              SyntaxFeature.SETTINGS,
              SyntaxFeature.FINAL,
              SyntaxFeature.ARRAY_JOIN,
              SyntaxFeature.JOIN_STRICTNESS,
              SyntaxFeature.UNPARENTHESIZED_USING,
              SyntaxFeature.WITH_TOTALS,
              SyntaxFeature.STAR_MODIFIERS,
              SyntaxFeature.TRAILING_COMMA,
              SyntaxFeature.INLINE_ALIASES,
              SyntaxFeature.FIELDS,
              SyntaxFeature.NUMBERED_FIELDS,
              SyntaxFeature.CONDITIONAL_OPERATOR,
              SyntaxFeature.IN_ANY_OPERAND,
              SyntaxFeature.CAST_TO_STRING_TYPE,
              SyntaxFeature.ASCII_NAMES,
              SyntaxFeature.EXTENDED_QUOTES_AND_COMMENTS,
              SyntaxFeature.ORDER_BY_IN_EACH_SELECT,
              SyntaxFeature.PREWHERE_AND_FORMAT,
              SyntaxFeature.NAMED_VALUES,
              SyntaxFeature.LIMIT_WITH_COMMA,
              SyntaxFeature.NULLS_FIRST_OR_LAST,
              SyntaxFeature.DISTINCT_ON,
              SyntaxFeature.GROUP_BY_ALL,
              SyntaxFeature.WITH_ROLLUP,
              SyntaxFeature.UNION_NEEDS_QUANTIFIER,
              SyntaxFeature.COMMA_IS_JOIN,
              SyntaxFeature.IS_DISTINCT_FROM,
              SyntaxFeature.FILTER,
              SyntaxFeature.ANY_WORD_AFTER_AS,
              SyntaxFeature.DATE_LITERALS,
              SyntaxFeature.STRING_PREFIXES,
              SyntaxFeature.NUMERIC_INTERVALS,
              SyntaxFeature.PARAMETRIC_CALLS,
              SyntaxFeature.NOT_AS_FUNCTION,
              SyntaxFeature.REGEX_EXTRACT,
              SyntaxFeature.POSITION_HAYSTACK_FIRST)
          .unparsedWords(
              """
              APPLY ASCENDING AT COLLATE COLUMNS DELETE DESCENDING FILL INSERT INTERPOLATE
              INTERVAL INTO LTRIM MERGE OVERLAY PARALLEL REPLACE RTRIM STALENESS STEP STREAM
              STRICT TOP TRIM UPDATE XOR
              """)
          .unparsedSequences(
              // Only a name after an operand and its alias is certainly an error
              "(?<! (name|number|string|\\)|\\*) name )»|»(?! name )")
          .build();

  private ClickhouseSyntax() {}
}
