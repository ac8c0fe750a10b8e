package dev.relmatch.sql.syntax;

import static java.util.stream.Collectors.joining;

import dev.relmatch.grammar.DoubleQuotedName;
import dev.relmatch.grammar.GroupsWindow;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;

/** Writes a syntax tree on one line, as nested calls. */
final class SyntaxTreeFormatter {
  private SyntaxTreeFormatter() {}

  static String format(SqlNode node) {
    return switch (node) {
      case null -> "_";
      case SqlIdentifier name -> formatIdentifier(name);
      case SqlCharStringLiteral text -> "'" + text.getValueAs(String.class) + "'";
      case SqlLiteral literal -> Objects.requireNonNullElse(literal.toValue(), "NULL");
      case SqlNodeList list ->
          list.stream().map(SyntaxTreeFormatter::format).collect(joining(" ", "[", "]"));
      case SqlJoin join -> formatJoin(join);
      default -> formatCall((SqlCall) node);
    };
  }

  private static String formatCall(SqlCall call) {
    boolean positional = call instanceof SqlOrderBy || call instanceof SqlBasicCall;
    return (call instanceof GroupsWindow ? "GROUPS " : "")
        + call.getOperator().getName()
        + (call.getFunctionQuantifier() == null ? "(" : "(DISTINCT ")
        + call.getOperandList().stream()
            .map(SyntaxTreeFormatter::format)
            .filter(text -> positional || !(text.equals("_") || text.equals("[]")))
            .collect(joining(" "))
        + ")";
  }

  private static String formatIdentifier(SqlIdentifier name) {
    if (name instanceof DoubleQuotedName && name.isComponentQuoted(0) && !name.isStar()) {
      return '"' + name.getSimple() + '"';
    }
    return IntStream.range(0, name.names.size())
        .mapToObj(index ->
            name.names.get(index).isEmpty()
                ? "*"
                : name.isComponentQuoted(index)
                    ? "`" + name.names.get(index) + "`"
                    : name.names.get(index))
        .collect(joining("."));
  }

  private static String formatJoin(SqlJoin join) {
    JoinType type = join.getJoinType();
    return (join.isNatural() ? "NATURAL " : "")
        + type.name()
        + "("
        + format(join.getLeft())
        + " "
        + format(join.getRight())
        + (join.getCondition() == null ? "" : " " + format(join.getCondition()))
        + ")";
  }
}
