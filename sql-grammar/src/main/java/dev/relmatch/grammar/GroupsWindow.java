package dev.relmatch.grammar;

import org.apache.calcite.sql.SqlWindow;

/** A window whose frame counts GROUPS, a unit that Calcite's windows lack. */
public final class GroupsWindow extends SqlWindow {
  GroupsWindow(SqlWindow window) {
    super(
        window.getParserPosition(),
        window.getDeclName(),
        window.getRefName(),
        window.getPartitionList(),
        window.getOrderList(),
        window.operand(4),
        window.getLowerBound(),
        window.getUpperBound(),
        null,
        window.getExclude());
  }
}
