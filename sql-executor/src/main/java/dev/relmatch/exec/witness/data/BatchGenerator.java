package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.witness.data.RowConstraint.Atom;
import dev.relmatch.exec.witness.data.RowConstraintSolver.TargetAtom;
import dev.relmatch.exec.witness.data.TupleBuilder.Sharing;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Adds batches of similar tuples to a database. A tuple satisfies one query's row constraint, or
 * violates one atom of it: usually an atom that the other query lacks.
 */
final class BatchGenerator {
  private static final int[] ROW_REUSE_PERCENTS = {0, 0, 25, 50, 50, 75};

  /**
   * A larger batch exists to reach a count, so it reuses no existing rows and its tuples are
   * uniform.
   */
  private static final int MAX_SMALL_BATCH_SIZE = 3;

  private static final int MAX_DUPLICATED_BATCH_SIZE = 300;

  /**
   * The template of a batch's first tuple. If {@code batch} is empty, the tuple may reuse any
   * existing rows.
   */
  private record BatchTemplate(List<@Nullable Object[][]> batch, Sharing sharing) {}

  private final SlotLayout layout;
  private final SplittableRandom random;
  private final List<RowConstraint> constraints;
  private final List<Atom> atoms = new ArrayList<>();
  private final List<Atom> differingAtoms = new ArrayList<>();
  private final List<List<ColumnRef>> groupings = new ArrayList<>();
  private final List<ColumnRef> nonUniqueCells = new ArrayList<>();
  private boolean minimizesRows;

  BatchGenerator(
      SlotLayout layout, QueryConstraints gold, QueryConstraints pred, SplittableRandom random) {
    this.layout = layout;
    this.random = random;
    this.constraints = List.of(gold.rowConstraint, pred.rowConstraint);
    RowConstraint.collectAtoms(gold.rowConstraint, atoms);
    int goldAtomCount = atoms.size();
    RowConstraint.collectAtoms(pred.rowConstraint, atoms);
    recordDifferingAtoms(
        atoms.subList(0, goldAtomCount), atoms.subList(goldAtomCount, atoms.size()));
    recordDifferingAtoms(
        atoms.subList(goldAtomCount, atoms.size()), atoms.subList(0, goldAtomCount));
    groupings.addAll(gold.groupings);
    groupings.addAll(pred.groupings);
    for (ColumnRef cell : layout.getReadCells()) {
      if (!layout.slots.get(cell.source()).constraints.uniqueColumns.get(cell.index())) {
        nonUniqueCells.add(cell);
      }
    }
  }

  private void recordDifferingAtoms(List<Atom> queryAtoms, List<Atom> otherAtoms) {
    Set<Expr> otherConditions = new HashSet<>();
    otherAtoms.forEach(atom -> otherConditions.add(atom.condition()));
    for (Atom atom : queryAtoms) {
      if (!otherConditions.contains(atom.condition())) {
        differingAtoms.add(atom);
      }
    }
  }

  /** Makes later tuples reuse existing rows for nearly all slots. */
  void enableRowMinimization() {
    minimizesRows = true;
  }

  /** Returns the cells that a single-cell atom constrains, usually to one value. */
  Set<ColumnRef> getFilteredCells() {
    Set<ColumnRef> cells = new HashSet<>();
    for (Atom atom : atoms) {
      if (atom.cells().size() == 1) {
        cells.addAll(atom.cells());
      }
    }
    return cells;
  }

  void addSmallBatch(DatabaseBuilder builder, int size, boolean nearMiss) {
    BatchTemplate template = null;
    if (size <= MAX_SMALL_BATCH_SIZE && !builder.batches.isEmpty() && random.nextInt(3) == 0) {
      template = new BatchTemplate(builder.pickRandomElement(builder.batches), chooseSharing());
    } else if (size <= MAX_SMALL_BATCH_SIZE) {
      template = new BatchTemplate(List.of(), Sharing.NONE);
    }
    addBatch(builder, size, nearMiss, template, size == 1 ? Sharing.NONE : chooseSharing());
  }

  boolean hasGroups() {
    return !groupings.isEmpty();
  }

  /**
   * Adds groups that compete for the highest rank: a large one, and one or two smaller ones that a
   * different grouping may merge, by a value or by NULL, or that a different count may rank higher.
   */
  void addCompetingGroups(DatabaseBuilder builder) {
    List<ColumnRef> groupKey = builder.pickRandomElement(groupings);
    List<ColumnRef> mergeKey = builder.pickRandomElement(groupings);
    int size = 1 + random.nextInt(2);
    int smallerGroupCount = groupKey.equals(mergeKey) && random.nextBoolean() ? 1 : 2;
    for (int groupIndex = 0; groupIndex <= smallerGroupCount; groupIndex++) {
      boolean usesTemplate = groupIndex == 1 && smallerGroupCount == 2 && !builder.allowsNulls;
      BatchTemplate template =
          usesTemplate
              ? new BatchTemplate(builder.batches.getFirst(), new Sharing(0, mergeKey))
              : null;
      Sharing sharing = new Sharing(random.nextBoolean() ? -1 : random.nextLong(), groupKey);
      addBatch(
          builder, groupIndex == smallerGroupCount ? size + 1 : size, false, template, sharing);
    }
    for (int groupIndex = 0; builder.allowsNulls && groupIndex < smallerGroupCount; groupIndex++) {
      for (@Nullable Object[][] tuple :
          builder.batches.get(smallerGroupCount == 1 ? 1 : groupIndex)) {
        ColumnRef cell = mergeKey.getFirst();
        if (tuple[cell.source()] != null
            && layout.slots.get(cell.source()).isNullable(cell.index())) {
          tuple[cell.source()][cell.index()] = null;
          builder.markNull(tuple[cell.source()], cell.index());
        }
      }
    }
  }

  /**
   * Adds a large batch. There are few attempts, so {@code attempt} selects the structure: one group
   * on shared rows, independent tuples, and so on.
   */
  void addLargeBatch(DatabaseBuilder builder, int size, int attempt) {
    List<ColumnRef> groupKey =
        groupings.isEmpty() ? List.of() : builder.pickRandomElement(groupings);
    switch (attempt >= 3 && size > MAX_DUPLICATED_BATCH_SIZE ? -1 : attempt) {
      case 0 -> addBatch(builder, size, false, null, new Sharing(-1, groupKey));
      case 1 -> addBatch(builder, size, false, null, Sharing.NONE);
      case 2 -> addBatch(builder, size, false, null, new Sharing(0, groupKey));
      case 3, 4 -> {
        // Two groups with equal non-key values, which DISTINCT would merge.
        Sharing sharing = new Sharing(attempt == 3 ? -1 : 0, groupKey);
        List<ColumnRef> copiedCells = new ArrayList<>(nonUniqueCells);
        copiedCells.removeIf(cell ->
            groupKey.contains(cell)
                || layout.slots.get(cell.source()).constraints.foreignKeyColumns.get(cell.index()));
        addBatch(builder, size, false, null, sharing);
        addBatch(
            builder,
            size,
            false,
            new BatchTemplate(builder.batches.getFirst(), new Sharing(0, copiedCells)),
            sharing);
      }
      default -> addBatch(builder, size, random.nextInt(4) == 0, null, chooseSharing());
    }
  }

  /** If {@code template} is null, the batch is independent of the existing rows. */
  private void addBatch(
      DatabaseBuilder builder,
      int size,
      boolean nearMiss,
      @Nullable BatchTemplate template,
      Sharing sharing) {
    int primaryIndex = random.nextInt(2);
    boolean satisfiesBoth = random.nextInt(6) < (nearMiss ? 4 : builder.allowsNulls ? 2 : 3);
    boolean reusesFirstRow = random.nextInt(5) < 2;
    boolean variesDecisions =
        template != null && size <= MAX_SMALL_BATCH_SIZE && random.nextInt(3) == 0;
    long decisionSeed = random.nextLong();
    TargetAtom focus = TargetAtom.NONE;
    if (!atoms.isEmpty() && (nearMiss || random.nextBoolean())) {
      focus =
          new TargetAtom(
              builder.pickRandomElement(
                  differingAtoms.isEmpty() || random.nextInt(3) == 0 ? atoms : differingAtoms),
              nearMiss);
    }
    List<TupleBuilder> batch = new ArrayList<>();
    for (int tupleIndex = 0; tupleIndex < size; tupleIndex++) {
      TupleBuilder tuple = new TupleBuilder(layout.slots, builder);
      tuple.setReusesFirstRow(reusesFirstRow);
      if (tupleIndex > 0) {
        tuple.copyFromTemplate(batch.getFirst().rows, sharing);
      } else if (template != null && !template.batch().isEmpty()) {
        tuple.copyFromTemplate(template.batch().getFirst(), template.sharing());
      } else if (template != null) {
        tuple.setRowReusePercent(ROW_REUSE_PERCENTS[random.nextInt(ROW_REUSE_PERCENTS.length)]);
      }
      if (minimizesRows && size <= MAX_SMALL_BATCH_SIZE) {
        tuple.setRowReusePercent(100 - 100 * random.nextInt(3) / Math.max(2, layout.slots.size()));
      }
      SplittableRandom decisionRandom =
          new SplittableRandom(variesDecisions ? decisionSeed + tupleIndex : decisionSeed);
      RowConstraintSolver solver =
          new RowConstraintSolver(
              tuple,
              random,
              decisionRandom,
              variesDecisions && random.nextBoolean() ? TargetAtom.NONE : focus);
      solver.satisfyConstraint(constraints.get(primaryIndex), true);
      if (satisfiesBoth) {
        solver.satisfyConstraint(constraints.get(1 - primaryIndex), true);
      }
      tuple.complete();
      batch.add(tuple);
    }
    builder.addBatch(batch);
  }

  /** Chooses a random row mask, with the cells of a grouping, a random subset of cells, or none. */
  private Sharing chooseSharing() {
    long rowMask = random.nextBoolean() ? 0 : random.nextLong();
    if (!groupings.isEmpty() && random.nextInt(3) > 0) {
      return new Sharing(rowMask, groupings.get(random.nextInt(groupings.size())));
    }
    List<ColumnRef> cells = new ArrayList<>();
    int percent = 40 * random.nextInt(3) + 10 * random.nextInt(2);
    for (ColumnRef cell : nonUniqueCells) {
      if (random.nextInt(100) < percent) {
        cells.add(cell);
      }
    }
    return new Sharing(rowMask, cells);
  }
}
