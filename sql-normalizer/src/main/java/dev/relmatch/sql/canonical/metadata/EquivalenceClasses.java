package dev.relmatch.sql.canonical.metadata;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The classes of terms that some true conjuncts make equal, by {@code =} or by {@code IS}. */
public final class EquivalenceClasses {
  private final Map<Expr, List<Expr>> classByTerm;
  private final List<List<Expr>> classes = new ArrayList<>();

  public EquivalenceClasses(List<Expr> conjuncts, NormalizationContext session) {
    session.consumeSteps(conjuncts.size());
    classByTerm = new TreeMap<>(session.getOrder());
    for (Expr conjunct : conjuncts) {
      if (conjunct instanceof Call call
          && (call.op() == Op.EQ || call.op() == Op.IS)
          && isUsable(call.getOperand(0), call.getOperand(1), session)
          && isUsable(call.getOperand(1), call.getOperand(0), session)) {
        mergeClasses(call.getOperand(0), call.getOperand(1));
      }
    }
    for (List<Expr> members : classes) {
      members.sort(session.getOrder());
    }
  }

  private static boolean isUsable(Expr term, Expr other, NormalizationContext session) {
    if (!(term instanceof Literal)) {
      return DeterminismEvaluator.isDeterministic(term, session);
    }
    ComparableConstant point = ComparableConstant.of(term);
    return point != null && point.isComparableWith(other, Op.EQ, session.getSemantics());
  }

  @SuppressWarnings("ReferenceEquality") // Classes are compared by list identity.
  private void mergeClasses(Expr left, Expr right) {
    List<Expr> leftClass = getOrCreateClass(left);
    List<Expr> rightClass = getOrCreateClass(right);
    if (leftClass != rightClass) {
      leftClass.addAll(rightClass);
      for (Expr member : rightClass) {
        classByTerm.put(member, leftClass);
      }
      classes.removeIf(members -> members == rightClass);
    }
  }

  private List<Expr> getOrCreateClass(Expr term) {
    List<Expr> members = classByTerm.get(term);
    if (members == null) {
      members = new ArrayList<>(List.of(term));
      classByTerm.put(term, members);
      classes.add(members);
    }
    return members;
  }

  /** Each class, its members in order: columns first and constants last. */
  public List<List<Expr>> getClasses() {
    return classes;
  }

  /** Returns the sorted class of {@code term}, including {@code term}. */
  public List<Expr> getMembers(Expr term) {
    List<Expr> members = classByTerm.get(term);
    return members == null ? List.of(term) : members;
  }
}
