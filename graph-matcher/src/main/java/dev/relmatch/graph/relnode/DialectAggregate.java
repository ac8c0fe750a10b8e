package dev.relmatch.graph.relnode;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;

/**
 * An aggregate or window function for which Calcite has none with the same meaning. It also carries
 * what a {@code RexOver} lacks: a FILTER clause, and the frame unit GROUPS.
 */
public final class DialectAggregate extends SqlAggFunction {
  private final String label;
  private final boolean filterOperand;
  private final boolean groupsFrame;

  DialectAggregate(String label, RelDataType type, boolean filterOperand, boolean groupsFrame) {
    super(
        label + (filterOperand ? "<filter>" : "") + (groupsFrame ? "<groups>" : ""),
        null,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.USER_DEFINED_FUNCTION,
        false,
        false,
        Optionality.OPTIONAL);
    this.label = label;
    this.filterOperand = filterOperand;
    this.groupsFrame = groupsFrame;
  }

  /** The function's name in lower case. */
  public String getLabel() {
    return label;
  }

  /** Whether the last operand is the condition of a window function's FILTER clause. */
  public boolean hasFilterOperand() {
    return filterOperand;
  }

  /** Whether the frame's bounds count peer groups instead of rows. */
  public boolean hasGroupsFrame() {
    return groupsFrame;
  }
}
