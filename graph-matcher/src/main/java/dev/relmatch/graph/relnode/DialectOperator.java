package dev.relmatch.graph.relnode;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.jspecify.annotations.Nullable;

/**
 * An operator or function for which Calcite has none with the same meaning. Its name includes its
 * qualifier, as in {@code cast<integer>}, because Calcite compares operators by name.
 */
public final class DialectOperator extends SqlFunction {
  /** The label of a constant that Calcite cannot represent; the qualifier is its text. */
  public static final String LITERAL = "literal";

  private final String label;
  private final @Nullable String qualifier;
  private final boolean deterministic;

  DialectOperator(
      String label, @Nullable String qualifier, RelDataType type, boolean deterministic) {
    super(
        qualifier == null ? label : label + "<" + qualifier + ">",
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.USER_DEFINED_FUNCTION);
    this.label = label;
    this.qualifier = qualifier;
    this.deterministic = deterministic;
  }

  /** The function's name or the plan's operator, in lower case. */
  public String getLabel() {
    return label;
  }

  /** A cast's type, a collation's name or the like; null if there is none. */
  public @Nullable String getQualifier() {
    return qualifier;
  }

  @Override
  public boolean isDeterministic() {
    return deterministic;
  }
}
