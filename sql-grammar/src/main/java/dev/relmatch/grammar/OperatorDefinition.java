package dev.relmatch.grammar;

import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * An entry of a dialect's operator table.
 *
 * @param precedence at least 1; a higher value binds tighter
 * @param associative whether the operator is left-associative rather than non-associative
 */
record OperatorDefinition(
    String name, Construct construct, Form form, int precedence, boolean associative) {
  /** The syntax that follows the operator. */
  enum Form {
    /** One operand. */
    BINARY,
    /** Operands with the same operator between them. */
    CHAIN,
    /** A pattern and an optional ESCAPE. */
    PATTERN,
    /** Operator-specific syntax. */
    SPECIAL
  }

  static OperatorDefinition ofPrefix(String name, int precedence) {
    Construct construct =
        switch (name) {
          case "NOT", "!" -> Construct.NOT;
          case "-" -> Construct.MINUS_PREFIX;
          case "+" -> Construct.PLUS_PREFIX;
          default -> Construct.OPERATOR;
        };
    return new OperatorDefinition(name, construct, Form.SPECIAL, precedence, true);
  }

  static OperatorDefinition ofInfix(String spelling, int precedence, boolean associative) {
    Construct construct = getInfixConstruct(spelling);
    if (spelling.equals("AT")) {
      return new OperatorDefinition(
          "AT TIME ZONE", construct, Form.SPECIAL, precedence, associative);
    }
    Form form =
        switch (construct) {
          case AND, OR -> Form.CHAIN;
          case LIKE, ILIKE, SIMILAR_TO, GLOB, REGEXP, MATCH -> Form.PATTERN;
          case IN, BETWEEN, IS_NULL, NOT, CAST, COLLATE, ITEM, LAMBDA -> Form.SPECIAL;
          default -> Form.BINARY;
        };
    return new OperatorDefinition(spelling, construct, form, precedence, associative);
  }

  private static Construct getInfixConstruct(String spelling) {
    return switch (spelling) {
      case "OR" -> Construct.OR;
      case "XOR" -> Construct.XOR;
      case "AND" -> Construct.AND;
      case "=", "==" -> Construct.EQUALS;
      case "<>", "!=" -> Construct.NOT_EQUALS;
      case "<" -> Construct.LESS_THAN;
      case "<=" -> Construct.LESS_THAN_OR_EQUAL;
      case ">" -> Construct.GREATER_THAN;
      case ">=" -> Construct.GREATER_THAN_OR_EQUAL;
      case "<=>" -> Construct.IS_NOT_DISTINCT_FROM;
      case "IS", "ISNULL" -> Construct.IS_NULL;
      case "NOTNULL" -> Construct.NOT;
      case "IN" -> Construct.IN;
      case "BETWEEN" -> Construct.BETWEEN;
      case "LIKE" -> Construct.LIKE;
      case "ILIKE" -> Construct.ILIKE;
      case "SIMILAR" -> Construct.SIMILAR_TO;
      case "GLOB" -> Construct.GLOB;
      case "REGEXP", "RLIKE" -> Construct.REGEXP;
      case "MATCH" -> Construct.MATCH;
      case "+" -> Construct.PLUS;
      case "-" -> Construct.MINUS;
      case "*" -> Construct.TIMES;
      case "/" -> Construct.DIVIDE;
      case "%", "MOD" -> Construct.MOD;
      case "DIV" -> Construct.INTEGER_DIVIDE;
      case "||" -> Construct.CONCAT;
      case "COLLATE" -> Construct.COLLATE;
      case "::" -> Construct.CAST;
      case "[" -> Construct.ITEM;
      case "LAMBDA" -> Construct.LAMBDA;
      default -> Construct.OPERATOR;
    };
  }

  /** Whether NOT may appear between the left operand and this operator. */
  boolean isNegatable() {
    return form == Form.PATTERN || construct == Construct.IN || construct == Construct.BETWEEN;
  }

  SqlNode createCall(SqlParserPos position, SqlNode... operands) {
    return construct == Construct.OPERATOR
        ? new SqlBasicCall(construct.createNamedOperator(name), List.of(operands), position)
        : construct.createCall(position, operands);
  }
}
