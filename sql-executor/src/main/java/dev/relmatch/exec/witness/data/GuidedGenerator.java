package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.interpreter.ExecutionObserver;
import dev.relmatch.exec.witness.data.CoverageTrace.ConditionCoverage;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Plan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Generates databases for queries whose conditions span several rows, by hill climbing with
 * restarts. An episode builds a few databases from the row requirements of the operators, and then
 * mutates the one with the highest {@link CoverageTrace} score until that stops rising.
 */
public final class GuidedGenerator {
  /** How the interpretation of both queries on a database ended. */
  public enum RunStatus {
    ABORTED,
    NONDETERMINISTIC,
    DETERMINISTIC
  }

  /** For each initial database of an episode, the largest row requirement that it satisfies. */
  private static final int[] MAX_REQUIRED_ROW_COUNTS = {1, 4, 1, 8, 4, Integer.MAX_VALUE};

  /** Keeps databases cheap, so that the budget buys many mutations. */
  private static final double STEP_PENALTY = 0.0002;

  private static final int MAX_ROUNDS_WITHOUT_IMPROVEMENT = 70;
  private static final double ROW_PENALTY = 0.02;
  private static final double NULL_PENALTY = 1;
  private static final double SCORE_TOLERANCE = 0.4;
  private static final double DETERMINISM_SCORE = 8;

  /** A database with its feedback, and the generator of the tuples that it was built from. */
  private record Individual(DatabaseBuilder builder, BatchGenerator tuples, CoverageTrace trace) {}

  private final SlotLayout layout;
  private final List<Plan> plans;
  private final List<QueryConstraints> queries;
  private final Supplier<DatabaseBuilder> builderFactory;
  private final SplittableRandom random;
  private final PlanDifference difference;
  private final ColumnGraph graph;
  private final List<ColumnRef> readCells;
  private final List<ColumnRef> differingCells = new ArrayList<>();
  private final List<RowRequirement> requirements = new ArrayList<>();
  private final IdentityHashMap<Expr, Expr> flattenedConditions = new IdentityHashMap<>();
  private final IdentityHashMap<Call, Boolean> differsByCondition = new IdentityHashMap<>();
  private @Nullable Individual parent;
  private @Nullable Individual candidate;
  private double parentScore;
  private int episodeRound;
  private int lastImprovementRound;

  GuidedGenerator(
      SlotLayout layout,
      List<Plan> plans,
      List<QueryConstraints> queries,
      Supplier<DatabaseBuilder> builderFactory,
      SplittableRandom random) {
    this.layout = layout;
    this.plans = plans;
    this.queries = queries;
    this.builderFactory = builderFactory;
    this.random = random;
    this.difference = new PlanDifference(plans.getFirst(), plans.getLast());
    this.graph = new ColumnGraph(layout, queries);
    this.readCells = layout.getReadCells();
    for (QueryConstraints query : queries) {
      requirements.addAll(query.requirements);
      for (QueryConstraints.FlattenedExpr expr : query.flattenedExprs) {
        flattenedConditions.put(expr.original(), expr.flattened());
        if (difference.isInExpr(expr.original())) {
          differingCells.addAll(RowConstraint.findCells(expr.flattened()));
        }
      }
    }
  }

  /** Generates the next database, whose interpretation {@link #getObserver} must then observe. */
  public CandidateDatabase generateDatabase(boolean allowsNulls) {
    candidate = null;
    if (episodeRound++ - lastImprovementRound > MAX_ROUNDS_WITHOUT_IMPROVEMENT
        || (!allowsNulls && parent != null && parent.builder().allowsNulls)) {
      parent = null;
      episodeRound = 1;
      lastImprovementRound = 0;
    }
    DatabaseBuilder builder = builderFactory.get();
    BatchGenerator tuples;
    if (parent == null || episodeRound <= MAX_REQUIRED_ROW_COUNTS.length) {
      tuples = createTupleGenerator(builder);
      tuples.addSmallBatch(builder, 1, random.nextInt(4) == 0);
      completeDatabase(builder);
      new GuidedMutator(graph, builder)
          .satisfyRequirements(
              builder.pickRandomElement(queries).requirements,
              MAX_REQUIRED_ROW_COUNTS[(episodeRound - 1) % MAX_REQUIRED_ROW_COUNTS.length]);
    } else {
      tuples = parent.tuples();
      builder.copyFrom(parent.builder());
      builder.allowsNulls = allowsNulls;
      do {
        mutateDatabase(builder, parent);
      } while (random.nextInt(5) < 2);
    }
    completeDatabase(builder);
    candidate =
        new Individual(
            builder,
            tuples,
            new CoverageTrace(
                call -> differsByCondition.computeIfAbsent(call, difference::isInExpr)));
    return builder.build();
  }

  private static void completeDatabase(DatabaseBuilder builder) {
    builder.populateEmptyTables();
    DatabaseCompleter.complete(builder);
  }

  /** Extracts the constraints anew, with the same choice of UNION branches in both queries. */
  private BatchGenerator createTupleGenerator(DatabaseBuilder builder) {
    long seed = random.nextLong();
    List<QueryConstraints> variants = new ArrayList<>();
    for (Plan plan : plans) {
      variants.add(
          PlanConstraintExtractor.extractConstraints(
              plan, layout, new BranchSelector(difference, new SplittableRandom(seed))));
    }
    builder.stepBudget.recordSteps(
        4L * queries.getFirst().nodeCount + 4L * queries.getLast().nodeCount);
    return new BatchGenerator(layout, variants.getFirst(), variants.getLast(), random);
  }

  private void mutateDatabase(DatabaseBuilder builder, Individual original) {
    GuidedMutator mutator = new GuidedMutator(graph, builder);
    List<ConditionCoverage> uncovered = original.trace().getUncoveredConditions();
    ConditionCoverage target =
        uncovered.isEmpty() || random.nextInt(3) == 0 ? null : builder.pickRandomElement(uncovered);
    Expr condition = target == null ? null : flattenedConditions.get(target.condition);
    List<ColumnRef> cells = condition == null ? List.of() : RowConstraint.findCells(condition);
    if (cells.isEmpty()) {
      cells = differingCells.isEmpty() || random.nextBoolean() ? readCells : differingCells;
    }
    int kind = random.nextInt(20);
    if (kind < 2 || cells.isEmpty()) {
      (kind == 0 ? createTupleGenerator(builder) : original.tuples())
          .addSmallBatch(builder, 1, random.nextInt(3) == 0);
      completeDatabase(builder);
      return;
    }
    ColumnRef cell = builder.pickRandomElement(cells);
    if (kind < 7 && target != null && Double.isFinite(target.gap)) {
      mutator.closeGap(target, cell);
    } else if (kind < 9 && condition != null) {
      mutator.solveCondition(condition);
    } else if (kind < 11 && !requirements.isEmpty()) {
      mutator.addRequiredRows(builder.pickRandomElement(requirements), 2 + kind % 2, false);
    } else {
      switch (random.nextInt(builder.allowsNulls ? 12 : 10)) {
        case 0, 1, 2 -> mutator.replicateByCell(cell);
        case 3, 4 -> mutator.resampleCells(cell);
        case 5, 6 -> mutator.replaceValue(cell);
        case 7 -> mutator.scaleNumbers(cell);
        case 8 -> mutator.removeRow(cell);
        case 9 -> mutator.splitRow(cell);
        default -> mutator.storeNull(cell);
      }
    }
  }

  /** Returns the observer for the last database, or null if its generation was aborted. */
  public @Nullable ExecutionObserver getObserver() {
    return candidate == null ? null : candidate.trace();
  }

  /**
   * Keeps the last database for mutation if it is valid and scores no less than its parent.
   *
   * @param stepCount the steps that its interpretation took
   */
  public void recordFeedback(CandidateDatabase database, RunStatus status, long stepCount) {
    if (candidate == null) {
      return;
    }
    double score =
        candidate.trace().computeScore(status != RunStatus.ABORTED)
            - STEP_PENALTY * stepCount
            + (status == RunStatus.DETERMINISTIC ? DETERMINISM_SCORE : 0)
            - (database.hasNull() ? NULL_PENALTY : 0)
            - ROW_PENALTY * database.getRowCount();
    // The tolerance admits a few added rows, which often pay off only after a later mutation.
    if ((parent == null || score >= parentScore - SCORE_TOLERANCE) && database.isValid()) {
      if (parent == null || score > parentScore + 0.01) {
        lastImprovementRound = episodeRound;
        parentScore = score;
      }
      parent = candidate;
    }
  }
}
