package dev.relmatch.exec.interpreter;

import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Source;
import java.util.BitSet;

/** The ids of the sources that a plan or an expression defines, and of those that it reads. */
final class SourceReferences {
  private final BitSet definedSources = new BitSet();
  private final BitSet readSources = new BitSet();

  static SourceReferences of(Plan plan) {
    SourceReferences references = new SourceReferences();
    Plans.visit(plan, references::recordSources, references::recordSources);
    return references;
  }

  static SourceReferences of(Expr expr) {
    SourceReferences references = new SourceReferences();
    Plans.visit(expr, references::recordSources, references::recordSources);
    return references;
  }

  /** Returns the sources that are read here but defined in an enclosing scope. */
  BitSet getOuterSources() {
    BitSet outerSources = (BitSet) readSources.clone();
    outerSources.andNot(definedSources);
    return outerSources;
  }

  int getIdUpperBound() {
    return definedSources.length();
  }

  private void recordSources(Plan plan) {
    switch (plan) {
      case Select select -> {
        for (Source source : select.sources()) {
          definedSources.set(source.id());
        }
      }
      case Plan.Recursion recursion -> definedSources.set(recursion.id());
      case Plan.RecursionRef reference -> readSources.set(reference.id());
      case Plan.Scan _, Plan.SetOperation _, Plan.Shared _, Plan.TableFunction _ -> {}
    }
  }

  private void recordSources(Expr expr) {
    if (expr instanceof Expr.ColumnRef column) {
      readSources.set(column.source());
    }
  }
}
