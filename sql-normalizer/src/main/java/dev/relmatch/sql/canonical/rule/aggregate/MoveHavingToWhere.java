package dev.relmatch.sql.canonical.rule.aggregate;

import dev.relmatch.sql.canonical.metadata.PlanTrees;
import dev.relmatch.sql.canonical.metadata.QueryBlocks;
import dev.relmatch.sql.canonical.rule.BlockRule;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a HAVING condition that the group keys determine into WHERE.
 *
 * <pre>
 * SELECT COUNT(*) FROM bed GROUP BY zone HAVING zone = 'north'
 * SELECT COUNT(*) FROM bed WHERE zone = 'north' GROUP BY zone
 * </pre>
 *
 * <p>The condition keeps or drops whole groups. Without GROUP BY the single group exists even on
 * empty input, so nothing moves.
 */
public final class MoveHavingToWhere implements BlockRule {
  @Override
  public @Nullable Select apply(Select select, PlanRuleContext context) {
    List<Expr> keys = QueryBlocks.getGroupKeys(select);
    for (int index = 0; !keys.isEmpty() && index < select.having().size(); index++) {
      Expr condition = select.having().get(index);
      if (!PlanTrees.hasAggregateOrWindow(condition)
          && context.computeClosure(select, keys).determinesValue(condition)) {
        return QueryBlocks.addFilter(select, List.of(condition))
            .withHaving(PlanTrees.withoutElement(select.having(), index));
      }
    }
    return null;
  }
}
