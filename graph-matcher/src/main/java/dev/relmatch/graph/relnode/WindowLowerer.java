package dev.relmatch.graph.relnode;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Frame;
import dev.relmatch.sql.plan.SortKey;
import dev.relmatch.sql.plan.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;

/** Lowers calls of window functions. */
record WindowLowerer(PlanLowerer lowerer, ExprLowerer exprLowerer) {
  RexNode lowerWindow(Window call) {
    Frame frame = call.frame();
    RelDataType type = lowerer.typeFactory.convertType(call.type());
    List<RexNode> operands = new ArrayList<>(exprLowerer.lowerExprs(call.operands()));
    boolean filtered = !call.filter().equals(Literal.TRUE);
    boolean groupsFrame = frame.unit().equals("GROUPS");
    SqlAggFunction function =
        filtered || groupsFrame
            ? new DialectAggregate(call.name(), type, filtered, groupsFrame)
            : new OperatorResolver(lowerer.typeFactory)
                .resolveWindow(call, RexUtil.types(operands));
    if (filtered) {
      operands.add(exprLowerer.lowerCondition(call.filter()));
    }
    return lowerer.rexBuilder.makeOver(
        type,
        function,
        operands,
        exprLowerer.lowerExprs(call.partition()),
        call.order().stream().map(this::lowerSortKey).collect(ImmutableList.toImmutableList()),
        lowerBound(frame.start()),
        lowerBound(frame.end()),
        lowerExclusion(frame.exclude()),
        !frame.unit().equals("RANGE"),
        /* allowPartial= */ true,
        /* nullWhenCountZero= */ false,
        call.distinct(),
        /* ignoreNulls= */ false);
  }

  private RexFieldCollation lowerSortKey(SortKey key) {
    Set<SqlKind> flags = EnumSet.of(key.nullsFirst() ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST);
    if (key.descending()) {
      flags.add(SqlKind.DESCENDING);
    }
    return new RexFieldCollation(exprLowerer.lowerExpr(key.expr()), flags);
  }

  private RexWindowBound lowerBound(String bound) {
    return switch (bound) {
      case "UNBOUNDED PRECEDING" -> RexWindowBounds.UNBOUNDED_PRECEDING;
      case "UNBOUNDED FOLLOWING" -> RexWindowBounds.UNBOUNDED_FOLLOWING;
      case "CURRENT ROW" -> RexWindowBounds.CURRENT_ROW;
      default -> {
        String text = bound.substring(0, bound.lastIndexOf(' '));
        Long count = Longs.tryParse(text);
        RexNode offset =
            count != null
                ? exprLowerer.lowerExpr(Literal.of(count))
                : LiteralLowerer.createOpaqueLiteral(
                    text, lowerer.typeFactory.convertType(Type.ANY), lowerer.rexBuilder);
        yield bound.endsWith("PRECEDING")
            ? RexWindowBounds.preceding(offset)
            : RexWindowBounds.following(offset);
      }
    };
  }

  private static RexWindowExclusion lowerExclusion(String exclusion) {
    return switch (exclusion) {
      case "CURRENT ROW" -> RexWindowExclusion.EXCLUDE_CURRENT_ROW;
      case "GROUP" -> RexWindowExclusion.EXCLUDE_GROUP;
      case "TIES" -> RexWindowExclusion.EXCLUDE_TIES;
      default -> RexWindowExclusion.EXCLUDE_NO_OTHER;
    };
  }
}
