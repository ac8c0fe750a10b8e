package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.witness.data.RowConstraint.Atom;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Fills a tuple to satisfy row constraints, on a best-effort basis. A satisfied atom stays
 * satisfied.
 */
final class RowConstraintSolver {
  private static final int MAX_ATTEMPTS = 5;

  /** The attempts by sampling, after inversion has failed on a function. */
  private static final int MAX_SAMPLE_COUNT = 8;

  /**
   * Above this operand count, as in a long IN list, the unchosen operands are left unconstrained.
   */
  private static final int MAX_ALTERNATIVES = 8;

  /**
   * The atom that a tuple targets: it is preferred among alternatives.
   *
   * @param negated whether its target truth value is inverted, for a near miss
   */
  record TargetAtom(@Nullable Atom atom, boolean negated) {
    static final TargetAtom NONE = new TargetAtom(null, false);

    boolean matchesConstraint(RowConstraint constraint) {
      return constraint.equals(atom);
    }
  }

  private record SatisfiedAtom(Atom atom, boolean value) {}

  private final TupleBuilder tuple;
  private final ExpressionInverter inverter;
  private final SplittableRandom random;
  private final SplittableRandom decisionRandom;
  private final TargetAtom targetAtom;
  private final List<SatisfiedAtom> satisfiedAtoms = new ArrayList<>();

  /**
   * Creates a solver for one tuple.
   *
   * @param decisionRandom chooses among alternatives, so that equal seeds give tuples of equal
   *     structure
   */
  RowConstraintSolver(
      TupleBuilder tuple,
      SplittableRandom random,
      SplittableRandom decisionRandom,
      TargetAtom targetAtom) {
    this.tuple = tuple;
    this.inverter = new ExpressionInverter(tuple, random);
    this.random = random;
    this.decisionRandom = decisionRandom;
    this.targetAtom = targetAtom;
  }

  void satisfyConstraint(RowConstraint constraint, boolean target) {
    switch (constraint) {
      case Atom atom ->
          satisfyAtom(atom, target != (targetAtom.matchesConstraint(atom) && targetAtom.negated()));
      case RowConstraint.RowExists(int slot) -> tuple.getOrCreateRow(slot);
      case RowConstraint.Not(RowConstraint operand) -> {
        // The effect of NOT IN or NOT EXISTS is observable only on rows that it excludes.
        boolean violates = operand instanceof RowConstraint.All && decisionRandom.nextInt(5) < 2;
        satisfyConstraint(operand, violates || !target);
      }
      case RowConstraint.Probabilistic(RowConstraint operand, int percent) ->
          satisfyConstraint(operand, decisionRandom.nextInt(100) < percent ? target : !target);
      case RowConstraint.All(List<RowConstraint> operands) ->
          satisfyOperands(operands, target, target);
      case RowConstraint.Any(List<RowConstraint> operands) ->
          satisfyOperands(operands, target, !target);
    }
  }

  /**
   * Solves all operands for {@code value} if {@code requiresAll}; otherwise one of them, and
   * usually the others for {@code !value}.
   */
  private void satisfyOperands(List<RowConstraint> operands, boolean value, boolean requiresAll) {
    if (requiresAll) {
      for (RowConstraint operand : operands) {
        satisfyConstraint(operand, value);
      }
      return;
    }
    if (operands.isEmpty()) {
      return;
    }
    int chosenIndex = decisionRandom.nextInt(operands.size());
    for (int index = 0; index < operands.size(); index++) {
      chosenIndex = targetAtom.matchesConstraint(operands.get(index)) ? index : chosenIndex;
    }
    if (operands.get(chosenIndex) instanceof RowConstraint.RowExists && !value) {
      return;
    }
    satisfyConstraint(operands.get(chosenIndex), value);
    if (operands.size() <= MAX_ALTERNATIVES && decisionRandom.nextInt(4) > 0) {
      for (int index = 0; index < operands.size(); index++) {
        if (index != chosenIndex) {
          satisfyConstraint(operands.get(index), !value);
        }
      }
    }
  }

  private void satisfyAtom(Atom atom, boolean target) {
    int startSavepoint = tuple.getSavepoint();
    if (target && atom.isEquiJoin()) {
      tuple.protectCellsBefore(startSavepoint, satisfiedAtoms.isEmpty());
      if (Exprs.isCallOf(atom.condition(), Op.IS) && random.nextBoolean()) {
        atom.cells().forEach(tuple::setNull);
      }
      if (!tuple.isMarkedNull(atom.cells().get(0)) || !tuple.isMarkedNull(atom.cells().get(1))) {
        tuple.joinCells(atom.cells().get(0), atom.cells().get(1));
      }
      return;
    }
    tuple.protectCellsBefore(startSavepoint, false);
    for (ColumnRef cell : atom.cells()) {
      tuple.fillCell(cell);
    }
    int filledSavepoint = tuple.getSavepoint();
    // Previously unset cells are usually solved for, since boundary values expose most differences.
    boolean accepted =
        (filledSavepoint == startSavepoint || random.nextInt(4) == 0)
            && tuple.evaluatesTo(atom.condition(), target);
    for (int attempt = filledSavepoint == startSavepoint ? 2 : 0;
        !accepted && attempt < MAX_ATTEMPTS;
        attempt++) {
      tuple.protectCellsBefore(startSavepoint, attempt >= 2);
      inverter.solveForTruthValue(atom.condition(), target);
      accepted =
          tuple.evaluatesTo(atom.condition(), target) && (attempt < 2 || areAtomsStillSatisfied());
      if (!accepted) {
        tuple.rollBackTo(filledSavepoint);
      }
    }
    if (accepted || solveBySampling(atom, target, startSavepoint)) {
      satisfiedAtoms.add(new SatisfiedAtom(atom, target));
    }
  }

  /**
   * Tries values of the pools, for a function that has an evaluator but no inverse. Overwrites only
   * the cells that were set since {@code savepoint}.
   */
  private boolean solveBySampling(Atom atom, boolean target, int savepoint) {
    int filledSavepoint = tuple.getSavepoint();
    if (filledSavepoint == savepoint
        || !Exprs.contains(atom.condition(), node -> Exprs.isCallOf(node, Op.FUNCTION))) {
      return false;
    }
    tuple.protectCellsBefore(savepoint, false);
    for (int attempt = 0; attempt < MAX_SAMPLE_COUNT; attempt++) {
      for (Expr.ColumnRef cell : atom.cells()) {
        tuple.trySetCell(cell, tuple.getPool(cell).pickValue(random, 30, 30));
      }
      if (tuple.evaluatesTo(atom.condition(), target)) {
        return true;
      }
      tuple.rollBackTo(filledSavepoint);
    }
    return false;
  }

  private boolean areAtomsStillSatisfied() {
    for (SatisfiedAtom satisfied : satisfiedAtoms) {
      if (!tuple.evaluatesTo(satisfied.atom().condition(), satisfied.value())) {
        return false;
      }
    }
    return true;
  }
}
