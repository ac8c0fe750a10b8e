package dev.relmatch.sql.canonical.rule.window;

import dev.relmatch.sql.canonical.metadata.FunctionProperties;
import dev.relmatch.sql.canonical.metadata.Nullability;
import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.rule.ExprRule;
import dev.relmatch.sql.canonical.rule.ExprRuleContext;
import dev.relmatch.sql.function.CoreFunctions;
import dev.relmatch.sql.function.FunctionTrait;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Window;
import dev.relmatch.sql.plan.Frame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops the window clauses that do not affect the function, and sorts the partition keys.
 *
 * <pre>
 * COUNT(species) OVER (PARTITION BY bed_id, colour ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
 * COUNT(*) OVER (PARTITION BY colour, bed_id)
 * </pre>
 *
 * <p>Ranking functions ignore the frame, and the offset of LAG and LEAD defaults to 1. Over a
 * whole-partition frame, COUNT, SUM, AVG, MIN and MAX are independent of the order, and without an
 * order the default frame is the whole partition.
 */
public final class SimplifyWindow implements ExprRule {

  @Override
  public @Nullable Expr apply(Expr expr, ExprRuleContext context) {
    if (!(expr instanceof Window call)) {
      return null;
    }
    Frame frame = call.frame();
    boolean coversPartition =
        FunctionProperties.isSimple(WindowFunctions.toAggregate(call))
            && frame.start().equals("UNBOUNDED PRECEDING")
            && frame.end().equals("UNBOUNDED FOLLOWING")
            && frame.exclude().isEmpty();
    List<Expr> partition = new ArrayList<>(call.partition());
    partition.sort(context.getOrder());
    boolean countsRows =
        call.function().equals(CoreFunctions.COUNT)
            && !call.distinct()
            && Nullability.areAllNonNull(call.operands(), context.facts());
    boolean hasDefaultOffset =
        context.getSession().isForProof()
            && (call.function().equals(CoreFunctions.LAG)
                || call.function().equals(CoreFunctions.LEAD))
            && call.operands().size() == 2
            && PlanTrees.isInteger(call.operands().getLast(), 1);
    Window simplified =
        new Window(
            call.function(),
            countsRows
                ? List.of()
                : hasDefaultOffset ? call.operands().subList(0, 1) : call.operands(),
            call.distinct(),
            call.filter(),
            partition,
            coversPartition ? List.of() : call.order(),
            coversPartition || call.function().has(FunctionTrait.IGNORES_FRAME)
                ? Frame.DEFAULT
                : frame,
            call.type());
    return context.getOrder().areEqual(simplified, call) ? null : simplified;
  }
}
