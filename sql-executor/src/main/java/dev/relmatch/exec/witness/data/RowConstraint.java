package dev.relmatch.exec.witness.data;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.ColumnRef;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A formula that a few rows must satisfy to contribute to a query's result. Each row occupies a
 * slot, and the source of a {@link ColumnRef} is a slot index.
 */
sealed interface RowConstraint {
  record All(List<RowConstraint> operands) implements RowConstraint {
    static final RowConstraint TRUE = new All(List.of());
  }

  record Any(List<RowConstraint> operands) implements RowConstraint {}

  record Not(RowConstraint operand) implements RowConstraint {}

  /**
   * An optional constraint, such as an outer join's, satisfied with a probability of {@code
   * percent}.
   */
  record Probabilistic(RowConstraint operand, int percent) implements RowConstraint {}

  /** The slot holds a row. */
  record RowExists(int slot) implements RowConstraint {}

  /** A condition whose root is not a logical connective, and the cells that it reads. */
  record Atom(Expr condition, List<ColumnRef> cells) implements RowConstraint {
    /** Whether the condition is an equality of two cells. */
    boolean isEquiJoin() {
      return cells.size() == 2
          && condition instanceof Call call
          && (call.op() == Op.EQ || call.op() == Op.IS)
          && stripConversions(call.getOperand(0)) instanceof ColumnRef
          && stripConversions(call.getOperand(1)) instanceof ColumnRef;
    }
  }

  /**
   * Returns the constraint that {@code condition} is true.
   *
   * @param opaqueHandler returns the constraint for an atom that contains an {@link Op#OPAQUE} call
   *     and so cannot be evaluated
   */
  static RowConstraint of(Expr condition, Function<Expr, RowConstraint> opaqueHandler) {
    if (Exprs.isCallOf(condition, Op.AND) || Exprs.isCallOf(condition, Op.OR)) {
      List<RowConstraint> operands = new ArrayList<>();
      for (Expr operand : Exprs.getChildren(condition)) {
        operands.add(of(operand, opaqueHandler));
      }
      return Exprs.isCallOf(condition, Op.AND) ? createConjunction(operands) : new Any(operands);
    }
    if (condition instanceof Call call && call.op() == Op.NOT) {
      return new Not(of(call.getOperand(0), opaqueHandler));
    }
    if (Exprs.contains(condition, node -> Exprs.isCallOf(node, Op.OPAQUE))) {
      return opaqueHandler.apply(condition);
    }
    List<ColumnRef> cells = findCells(condition);
    return cells.isEmpty() ? All.TRUE : new Atom(condition, cells);
  }

  /**
   * Returns the conjunction of {@code operands}, equi-joins first, so that later assignments
   * propagate through them.
   */
  static RowConstraint createConjunction(List<RowConstraint> operands) {
    List<RowConstraint> ordered = new ArrayList<>();
    int joinCount = 0;
    for (RowConstraint operand : operands) {
      for (RowConstraint conjunct :
          operand instanceof All all ? all.operands() : List.of(operand)) {
        ordered.add(
            conjunct instanceof Atom atom && atom.isEquiJoin() ? joinCount++ : ordered.size(),
            conjunct);
      }
    }
    return new All(ordered);
  }

  static List<ColumnRef> findCells(Expr expr) {
    List<ColumnRef> cells = new ArrayList<>(2);
    collectCells(expr, cells);
    return cells;
  }

  private static void collectCells(Expr expr, List<ColumnRef> cells) {
    if (expr instanceof ColumnRef cell && !cells.contains(cell)) {
      cells.add(cell);
    }
    for (Expr child : Exprs.getChildren(expr)) {
      collectCells(child, cells);
    }
  }

  /** The expression without the conversions around it. */
  static Expr stripConversions(Expr expr) {
    return expr instanceof Call call
            && (call.op() == Op.COERCE || call.op() == Op.COLLATE || call.op() == Op.CAST)
        ? stripConversions(call.getOperand(0))
        : expr;
  }

  /** Adds every atom of {@code constraint} to {@code atoms}. */
  static void collectAtoms(RowConstraint constraint, List<Atom> atoms) {
    switch (constraint) {
      case Atom atom -> atoms.add(atom);
      case All all -> all.operands().forEach(operand -> collectAtoms(operand, atoms));
      case Any any -> any.operands().forEach(operand -> collectAtoms(operand, atoms));
      case Not not -> collectAtoms(not.operand(), atoms);
      case Probabilistic probabilistic -> collectAtoms(probabilistic.operand(), atoms);
      case RowExists _ -> {}
    }
  }
}
