package dev.relmatch.train.generate;

import dev.relmatch.graph.Category;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import dev.relmatch.sql.print.SqlPrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Generates mutated and rewritten variants of SQLite queries over one schema. Thread-safe, and
 * deterministic for a given query and {@link Random} state. Each method returns empty if no
 * mutation applied or the result does not bind.
 */
public final class VariantGenerator {
  private static final int MAX_ATTEMPTS_PER_MUTATION = 25;

  private final Planner planner;

  public VariantGenerator(Planner planner) {
    this.planner = planner;
  }

  /**
   * Applies {@code mutationCount} mutations, sampled by the error distribution of real predictions.
   */
  public Optional<Variant> generateMutant(Query query, int mutationCount, Random random) {
    Select root = removeCoercions(query);
    List<Category> categories = new ArrayList<>();
    for (int attempt = 0;
        attempt < MAX_ATTEMPTS_PER_MUTATION * mutationCount && categories.size() < mutationCount;
        attempt++) {
      MutationOperators.MutationOperator operator = MutationOperators.sampleOperator(random);
      Optional<Select> mutated = applyToRandomBlock(operator.mutation(), root, random);
      if (mutated.isPresent()) {
        root = mutated.get();
        categories.add(operator.category());
      }
    }
    return categories.size() < mutationCount ? Optional.empty() : printVariant(root, categories);
  }

  /** Applies up to {@code mutationCount} rewrites that are intended to preserve semantics. */
  public Optional<Variant> generateRewrite(Query query, int mutationCount, Random random) {
    return applyMutations(
        query,
        mutationCount,
        () -> MutationContext.chooseElement(EquivalentRewrites.ALL, random),
        random);
  }

  /**
   * Substitutes a commonly interchanged idiom, whose result may differ on duplicates, ties, NULLs
   * or empty tables.
   */
  public Optional<Variant> generateIdiomVariant(Query query, Random random) {
    return applyMutations(
        query, 1, () -> MutationContext.chooseElement(IdiomSubstitutions.ALL, random), random);
  }

  private Optional<Variant> applyMutations(
      Query query, int mutationCount, Supplier<PlanMutation> mutations, Random random) {
    Select root = removeCoercions(query);
    int appliedCount = 0;
    for (int attempt = 0;
        attempt < MAX_ATTEMPTS_PER_MUTATION * mutationCount && appliedCount < mutationCount;
        attempt++) {
      Optional<Select> mutated = applyToRandomBlock(mutations.get(), root, random);
      if (mutated.isPresent()) {
        root = mutated.get();
        appliedCount++;
      }
    }
    return appliedCount == 0 ? Optional.empty() : printVariant(root, List.of());
  }

  /** Applies {@code mutation} to one block, sampled uniformly from all nesting levels. */
  private Optional<Select> applyToRandomBlock(PlanMutation mutation, Select root, Random random) {
    List<Select> blocks = new ArrayList<>();
    Plans.visit(
        root,
        plan -> {
          if (plan instanceof Select select) {
            blocks.add(select);
          }
        },
        _ -> {});
    int nextSourceId =
        1 + blocks.stream().flatMap(b -> b.sources().stream()).mapToInt(Source::id).max().orElse(0);
    Select target = MutationContext.chooseElement(blocks, random);
    return mutation
        .apply(
            new MutationContext(
                target, target.equals(root), planner.getSchema(), nextSourceId, random))
        .filter(mutated -> !mutated.equals(target))
        .map(mutated -> (Select) replaceBlock(root, target, mutated));
  }

  private static Plan replaceBlock(Select root, Select target, Select mutated) {
    return Plans.rewrite(
        root, plan -> plan.equals(target) ? mutated : plan, UnaryOperator.identity());
  }

  /** Removes implicit conversions; SQLite reapplies those that the mutated SQL requires. */
  private static Select removeCoercions(Query query) {
    UnaryOperator<Expr> stripCoercion =
        expr -> Exprs.isCallOf(expr, Op.COERCE) ? Exprs.getChildren(expr).getFirst() : expr;
    return (Select) Plans.rewrite(query.root(), UnaryOperator.identity(), stripCoercion);
  }

  private Optional<Variant> printVariant(Select root, List<Category> categories) {
    String sql = SqlPrinter.createReadable(root).print(root);
    try {
      planner.bind(sql);
      return Optional.of(new Variant(sql, categories));
    } catch (PlanningException _) {
      return Optional.empty();
    }
  }
}
