package dev.relmatch.sql.bind;

import dev.relmatch.sql.dialect.ResolutionRule;
import org.jspecify.annotations.Nullable;

/**
 * The names visible at one position in a query.
 *
 * @param outer the scope of the enclosing block that contains this block
 * @param inAggregate whether the position is inside the arguments of an aggregate
 * @param with the innermost WITH clause
 */
record Scope(
    BindingContext context,
    @Nullable Scope outer,
    FromNamespace names,
    BlockBindingState block,
    Clause clause,
    boolean inAggregate,
    @Nullable WithScope with) {

  static Scope createRoot(BindingContext context) {
    return new Scope(
        context, null, FromNamespace.EMPTY, new BlockBindingState(), Clause.FROM, false, null);
  }

  /** Creates the scope of a block nested in this scope. */
  Scope createBlockScope(FromNamespace from) {
    return new Scope(context, this, from, new BlockBindingState(), Clause.FROM, false, with);
  }

  Scope withNames(FromNamespace from) {
    return new Scope(context, outer, from, block, clause, inAggregate, with);
  }

  Scope withClause(Clause newClause) {
    return new Scope(context, outer, names, block, newClause, false, with);
  }

  Scope enterAggregate() {
    return new Scope(context, outer, names, block, clause, true, with);
  }

  Scope withCtes(@Nullable WithScope withScope) {
    return new Scope(context, outer, names, block, clause, inAggregate, withScope);
  }

  /** Returns how many names have depended on this scope or an enclosing one. */
  int countLookups() {
    return block.lookupCount + (outer == null ? 0 : outer.countLookups());
  }

  boolean areAliasesVisible() {
    return switch (clause) {
      case SELECT -> context.hasResolution(ResolutionRule.ALIASES_IN_SELECT);
      case ON ->
          context.hasResolution(ResolutionRule.ON_IS_WHERE)
              || context.hasResolution(ResolutionRule.ALIASES_IN_ON);
      case WHERE -> context.hasResolution(ResolutionRule.ALIASES_IN_WHERE);
      case HAVING -> context.hasResolution(ResolutionRule.ALIASES_IN_HAVING);
      case GROUP_BY, QUALIFY, ORDER_BY -> context.hasResolution(ResolutionRule.ALIASES_IN_KEYS);
      case FROM, LIMIT, CHECK -> false;
    };
  }
}
