package dev.relmatch.sql.ddl;

import com.google.common.base.Ascii;
import dev.relmatch.sql.dialect.DdlDialect;
import dev.relmatch.sql.dialect.DdlTrait;
import dev.relmatch.sql.syntax.Token;
import java.util.Set;

/**
 * Finds where a column's type or default value ends. Reading up to the next keyword instead would
 * absorb the following column where a comma is missing.
 */
final class ColumnSyntax {
  private static final Set<String> CHARACTER_TYPES =
      Set.of("CHAR", "CHARACTER", "NCHAR", "VARCHAR", "VARCHARACTER", "VARBINARY");
  private static final Set<String> TYPE_MODIFIERS =
      Set.of("UNSIGNED", "SIGNED", "ZEROFILL", "BINARY", "ASCII", "UNICODE", "BYTE");
  private static final Set<String> INTERVAL_FIELDS =
      TokenCursor.splitKeywords("YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND TO");
  private static final Set<String> OPERATOR_WORDS =
      TokenCursor.splitKeywords("AND OR XOR IS IN LIKE ILIKE BETWEEN DIV MOD");

  private static final Set<String> SQLITE_RESERVED_WORDS =
      TokenCursor.splitKeywords("FOREIGN ON IN INDEX TABLE CREATE SET UPDATE DELETE");

  private ColumnSyntax() {}

  /** Consumes a type, which is empty if the next token is one of {@code clauseKeywords}. */
  static TokenCursor readType(
      TokenCursor cursor, DdlDialect ddlDialect, Set<String> clauseKeywords) {
    TokenCursor start = cursor.copy();
    if (ddlDialect.has(DdlTrait.FREE_FORM_TYPES)) {
      skipSqliteType(cursor, clauseKeywords);
    } else if (cursor.isAtName() && !clauseKeywords.contains(cursor.peek())) {
      skipType(cursor, ddlDialect);
    }
    return cursor.sliceFrom(start);
  }

  /**
   * In SQLite a type is any sequence of names, and then at most two numbers. MAX is tolerated as a
   * length.
   */
  private static void skipSqliteType(TokenCursor cursor, Set<String> clauseKeywords) {
    boolean hasName = false;
    while (cursor.isAtName()
        && !clauseKeywords.contains(cursor.peek())
        && !SQLITE_RESERVED_WORDS.contains(cursor.peek())) {
      cursor.next();
      hasName = true;
    }
    if (hasName && cursor.isAt("(")) {
      TokenCursor arguments = cursor.readGroup();
      if (arguments.getRemainingTokens().stream()
          .anyMatch(token ->
              (token.isName() && !Ascii.equalsIgnoreCase(token.text(), "MAX"))
                  || token.kind() == Token.Kind.STRING)) {
        throw arguments.createError("the arguments of a SQLite type must be numbers");
      }
    }
  }

  private static void skipType(TokenCursor cursor, DdlDialect ddlDialect) {
    String name = cursor.peek();
    if (cursor.peek(1).equals(".")) {
      cursor.readPath();
    } else {
      cursor.skipTypeOrToken();
    }
    switch (name) {
      case "DOUBLE" -> cursor.accept("PRECISION");
      case "NATIONAL", "LONG", "NCHAR" -> cursor.acceptAny(CHARACTER_TYPES);
      case "INTERVAL" -> {
        while (cursor.acceptAny(INTERVAL_FIELDS)) {
          cursor.acceptGroup();
        }
      }
      default -> {}
    }
    if (!cursor.accept("VARYING")) {
      cursor.accept("LARGE", "OBJECT");
    }
    if (ddlDialect.has(DdlTrait.INLINE_COLUMN_ATTRIBUTES)
        && cursor.isAt("(")
        && cursor.getRemainingTokens().size() > 1
        && cursor.getRemainingTokens().get(1).isName()) {
      throw cursor.createError("the arguments of a MySQL type must be numbers or strings");
    }
    cursor.acceptGroup();
    if (name.startsWith("TIME") && cursor.acceptAny(Set.of("WITH", "WITHOUT"))) {
      cursor.accept("LOCAL");
      cursor.expect("TIME", "ZONE");
    }
    while (true) {
      if (cursor.isAt("[")) {
        cursor.skip();
      } else if (!cursor.acceptAny(Set.of("ARRAY", "MULTISET"))
          && (ddlDialect.has(DdlTrait.NO_TYPE_MODIFIERS) || !cursor.acceptAny(TYPE_MODIFIERS))) {
        return;
      }
    }
  }

  /** Consumes operands and the operators between them. */
  static void skipExpression(TokenCursor cursor, DdlDialect ddlDialect) {
    do {
      skipOperand(cursor);
      while (cursor.isAt("::") || cursor.isAt("[")) {
        if (cursor.accept("::")) {
          skipType(cursor, ddlDialect);
        } else {
          cursor.skip();
        }
      }
    } while (cursor.isAtOperator()
        || cursor.acceptAny(OPERATOR_WORDS)
        || cursor.accept("AT", "TIME", "ZONE"));
  }

  private static void skipOperand(TokenCursor cursor) {
    while (cursor.isAtOperator() || cursor.isAt("NOT")) {
      cursor.next();
    }
    if (cursor.accept("CASE")) {
      for (int depth = 1; depth > 0; cursor.skip()) {
        depth += cursor.isAt("CASE") ? 1 : cursor.isAt("END") ? -1 : 0;
      }
    } else if (cursor.accept("INTERVAL")) {
      cursor.skip();
      cursor.acceptAny(INTERVAL_FIELDS);
    } else if (cursor.isAtName()) {
      cursor.accept("NEXT", "VALUE", "FOR");
      cursor.readPath();
      cursor.acceptGroup();
      cursor.accept("WITH", "TIME", "ZONE");
      cursor.accept("WITHOUT", "TIME", "ZONE");
      // A typed or prefixed literal, such as DATE '2020-01-31' or b'0'.
      while (cursor.isAtString()) {
        cursor.next();
      }
    } else {
      cursor.skip();
    }
  }
}
