package dev.relmatch;

import dev.relmatch.exec.Rows;
import dev.relmatch.exec.sandbox.Engine;
import dev.relmatch.exec.sandbox.PreparedQuery;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.sql.function.FunctionTrait;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a plan's constant date and text expressions by the values that the dialect's engine, or
 * the interpreter, computes. An expression whose value is not certain stays as it is.
 */
final class ConstantEvaluator implements AutoCloseable {
  private static final long MAX_STEPS = 10_000;
  private static final int MAX_EVALUATIONS = 200;
  private static final int MAX_TEXT_LENGTH = 100;
  private static final Set<Op> VALUE_OPERATORS =
      EnumSet.of(Op.FUNCTION, Op.CAST, Op.ADD, Op.SUBTRACT, Op.NEGATE, Op.MULTIPLY, Op.CONCAT);

  private final Engine engine;
  private @Nullable Sandbox sandbox;
  private int evaluationCount;

  private ConstantEvaluator(Engine engine) {
    this.engine = engine;
  }

  static Query foldConstants(Query query, Engine engine) {
    try (ConstantEvaluator evaluator = new ConstantEvaluator(engine)) {
      return query.withRoot(
          (Select) Plans.rewrite(query.root(), UnaryOperator.identity(), evaluator::foldExpr));
    }
  }

  private Expr foldExpr(Expr expr) {
    if (!(expr instanceof Call call)
        || !isConstant(call)
        || !hasFoldableType(call)
        || ++evaluationCount > MAX_EVALUATIONS) {
      return expr;
    }
    if (sandbox == null) {
      sandbox = engine.openSandbox();
    }
    try (PreparedQuery query = sandbox.prepare(Select.of(List.of(), List.of(), List.of(call)))) {
      Object value =
          query.run(MAX_STEPS) instanceof Rows result && !query.readsClock()
              ? result.rows().getFirst().getFirst()
              : null;
      boolean isRepresentable =
          call.type().isInteger()
              ? value instanceof Long
              : value instanceof String text && text.length() <= MAX_TEXT_LENGTH;
      return isRepresentable ? new Literal(value, call.type()) : expr;
    }
  }

  private static boolean isConstant(Expr expr) {
    return !Exprs.contains(
        expr,
        node ->
            !(node instanceof Literal
                || (node instanceof Call call && VALUE_OPERATORS.contains(call.op()))));
  }

  /** Plain integer arithmetic is left to the rules, which know when it overflows. */
  private static boolean hasFoldableType(Call call) {
    Type type = call.type();
    return type.isText()
        || type.isTemporal()
        || (type.isInteger()
            && (call.op() == Op.CAST || call.function().has(FunctionTrait.READS_DATES)));
  }

  @Override
  public void close() {
    if (sandbox != null) {
      sandbox.close();
    }
  }
}
