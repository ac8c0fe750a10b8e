package dev.relmatch.sql.dialect.sqlite;

import com.google.common.base.Ascii;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.dialect.Collation;
import dev.relmatch.sql.dialect.Evaluation;
import dev.relmatch.sql.dialect.NumberParser;
import dev.relmatch.sql.dialect.Typing;
import dev.relmatch.sql.dialect.sqlite.Affinity.Kind;
import dev.relmatch.sql.function.UnboundCall;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Call;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.plan.Type.OpaqueType;
import dev.relmatch.sql.schema.Column;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SQLite's dynamic typing: no operand is rejected, and affinities determine the conversions. */
final class SqliteTyping implements Typing {
  private static final Evaluation EVALUATION = new SqliteEvaluation();

  /** Subdivides numeric affinity by typical content. Lengths and scales are not enforced. */
  @Override
  public Type parseColumnType(String declaration) {
    String name = Ascii.toLowerCase(declaration);
    return switch (Affinity.getStorageClass(name)) {
      case "integer" -> Type.INTEGER;
      case "text" -> Type.TEXT;
      case "real" -> Type.REAL;
      case "blob" -> name.isEmpty() ? Type.ANY : Type.BLOB;
      // BOOLEAN maps to ANY: real SQLite files store 'T' and 'true' in it as often as 1.
      default ->
          name.contains("num") || name.contains("dec")
              ? Type.NUMBER
              : name.contains("date") || name.contains("time") ? Type.TEXT : Type.ANY;
    };
  }

  @Override
  public Type getContentType(Column column) {
    String name = Ascii.toLowerCase(column.declaredType());
    if (column.type().isAny()) {
      return switch (name) {
        case "bool", "boolean", "bit", "bit(1)" -> Type.BOOLEAN;
        case "year", "year(4)" -> Type.INTEGER;
        default -> new OpaqueType(name);
      };
    }
    if (!column.type().isText() || Affinity.getStorageClass(name).equals("text")) {
      return column.type();
    }
    if (!name.contains("time")) {
      return name.contains("date") ? Type.DATE : Type.TEXT;
    }
    return name.contains("date") || name.contains("stamp") ? Type.TIMESTAMP : Type.TIME;
  }

  @Override
  public BoundValue bindColumn(Expr reference, Column column) {
    return new BoundValue(
        reference,
        Affinity.ofStorageClass(Affinity.getStorageClass(column.declaredType())),
        Collation.ofImplicit(column.collation()));
  }

  @Override
  public BoundValue bindNumber(String literalText) {
    Literal number = NumberParser.parse(literalText);
    if (number != null) {
      return BoundValue.of(number);
    }
    boolean negative = literalText.startsWith("-");
    BigInteger bits = new BigInteger(literalText.substring(negative ? 3 : 2), 16);
    if (bits.bitLength() > Long.SIZE) {
      throw PlanningException.ofInvalid("hex literal too big: " + literalText);
    }
    return BoundValue.of(Literal.of(negative ? -bits.longValue() : bits.longValue()));
  }

  @Override
  public BoundValue bindString(String text) {
    return BoundValue.of(Literal.of(text));
  }

  /** A scalar subquery has its column's affinity, but not its collation. */
  @Override
  public BoundValue bindScalarSubquery(Expr subquery, BoundValue output) {
    return new BoundValue(
        subquery, output.detail(), Collation.NONE.withApplied(output.collation().applied()));
  }

  @Override
  public Expr toCondition(BoundValue value) {
    if (value.getType().isBoolean()) {
      return value.expr();
    }
    if (value.isNull()) {
      return new Literal(null, Type.BOOLEAN);
    }
    if (value.expr() instanceof Literal literal && literal.value() instanceof Number number) {
      return number.doubleValue() == 0 ? Literal.FALSE : Literal.TRUE;
    }
    Expr number =
        value.getType().isNumeric() ? value.expr() : bindCast(value, "real", List.of()).expr();
    return Exprs.createPredicate(Op.NE, number, Literal.of(0));
  }

  @Override
  public ComparisonOperands coerceForComparison(BoundValue left, BoundValue right) {
    ComparisonOperands commonOperands = null;
    for (Kind leftKind : Affinity.of(left).kinds()) {
      for (Kind rightKind : Affinity.of(right).kinds()) {
        Kind kind = Affinity.getComparisonAffinity(leftKind, rightKind);
        ComparisonOperands operands =
            new ComparisonOperands(
                Affinity.applyAffinity(kind, left), Affinity.applyAffinity(kind, right));
        if (commonOperands != null && !commonOperands.equals(operands)) {
          throw PlanningException.ofUnsupported(
              "a comparison depends on the affinity of a compound query's mixed column");
        }
        commonOperands = operands;
      }
    }
    if (commonOperands == null) {
      throw new IllegalStateException(
          "Affinity kinds must be non-empty for operands " + left + " and " + right);
    }
    if (commonOperands.left().type().isNumeric() || commonOperands.right().type().isNumeric()) {
      return commonOperands;
    }
    Collation collation = left.collation().selectStronger(right.collation());
    return new ComparisonOperands(
        collation.buildKey(left.withExpr(commonOperands.left())),
        collation.buildKey(right.withExpr(commonOperands.right())));
  }

  /** List items have no affinity, and affect the collation only if the list is a single literal. */
  @Override
  public List<BoundValue> coerceListItems(BoundValue leftOperand, List<BoundValue> items) {
    return Exprs.map(
        items,
        item -> {
          Collation itemCollation = item.collation();
          boolean keepsCollation = items.size() == 1 && item.expr() instanceof Literal;
          return Affinity.stripAffinity(item)
              .withCollation(
                  keepsCollation
                      ? itemCollation
                      : Collation.NONE.withApplied(itemCollation.applied()));
        });
  }

  @Override
  public BoundValue applyCollation(BoundValue value, String collation) {
    String name =
        switch (collation) {
          case "binary" -> "";
          case "nocase", "rtrim" -> collation;
          default -> throw PlanningException.ofUnsupported("no such collation: " + collation);
        };
    return value.withCollation(Collation.ofExplicit(name).withApplied(value.collation().applied()));
  }

  @Override
  public boolean sortsNullsFirst(boolean descending) {
    return !descending;
  }

  @Override
  public BoundValue bindArithmetic(Op op, BoundValue left, BoundValue right) {
    BoundValue first = parseNumericLiteral(left);
    BoundValue second = parseNumericLiteral(right);
    Type type = Type.NUMBER;
    if (first.getType().isIntegral() && second.getType().isIntegral()) {
      type = Type.INTEGER;
    } else if (first.getType().isReal() || second.getType().isReal()) {
      type = Type.REAL;
    }
    return propagateCollation(
        BoundValue.ofCall(op, "", List.of(first, second), type), List.of(left, right));
  }

  private static BoundValue parseNumericLiteral(BoundValue value) {
    String text = value.getStringLiteral();
    Literal number = text == null ? null : NumberParser.parse(text);
    return number == null ? value : BoundValue.of(number);
  }

  @Override
  public BoundValue applySign(boolean negative, BoundValue value) {
    if (!negative) {
      return Affinity.stripAffinity(value);
    }
    List<BoundValue> operands = List.of(value);
    return propagateCollation(
        BoundValue.ofCall(Op.NEGATE, "", operands, toNumericType(value.getType())), operands);
  }

  /** Returns the type that results from converting a value of {@code type} to a number. */
  static Type toNumericType(Type type) {
    return type.isIntegral() ? Type.INTEGER : type.isReal() ? Type.REAL : Type.NUMBER;
  }

  @Override
  public BoundValue bindLike(
      BoundValue value, BoundValue pattern, @Nullable BoundValue escape, boolean ignoreCase) {
    if (ignoreCase) {
      throw PlanningException.ofInvalid("SQLite has no ILIKE");
    }
    BoundValue text =
        pattern.expr() instanceof Literal
            ? BoundValue.of(Affinity.applyAffinity(Kind.TEXT, pattern))
            : pattern;
    List<BoundValue> operands =
        escape == null ? List.of(value, text) : List.of(value, text, escape);
    return BoundValue.ofCall(Op.LIKE, "nocase", operands, Type.BOOLEAN);
  }

  @Override
  public BoundValue bindCast(BoundValue value, String type, List<String> arguments) {
    String name = type.isEmpty() ? "numeric" : Affinity.getStorageClass(type);
    Type resultType =
        switch (name) {
          case "integer" -> Type.INTEGER;
          case "real" -> Type.REAL;
          case "text" -> Type.TEXT;
          case "blob" -> Type.BLOB;
          default -> Type.NUMBER;
        };
    return new BoundValue(
        new Call(Op.CAST, name, List.of(value.expr()), resultType),
        Affinity.ofStorageClass(name),
        value.collation());
  }

  @Override
  public BoundValue bindInterval(BoundValue amount, String unit) {
    throw PlanningException.ofInvalid("SQLite has no INTERVAL");
  }

  @Override
  public UnifiedBranches unifyBranches(List<BoundValue> branches) {
    Type type = null;
    boolean numericStable = true;
    for (BoundValue branch : branches) {
      if (!branch.isNull()) {
        type = type == null ? branch.getType() : type.union(branch.getType());
        numericStable &= Affinity.isNumericStable(branch);
      }
    }
    BoundValue result = Typing.createPlaceholder(type == null ? Type.ANY : type);
    return new UnifiedBranches(
        BoundValue.toExprs(branches),
        propagateCollation(
            result.withDetail(numericStable ? Affinity.NUMERIC_STABLE : Affinity.NONE), branches));
  }

  @Override
  public UnifiedBranches unifyColumn(List<BoundValue> inputs) {
    UnifiedBranches unified = unifyBranches(inputs);
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    Collation collation = Collation.NONE;
    for (BoundValue input : inputs) {
      kinds.addAll(Affinity.of(input).kinds());
      collation = collation.strength() == Collation.Strength.NONE ? input.collation() : collation;
    }
    // If the inputs' collations differ, one applies to duplicate elimination and another to later
    // comparisons.
    String collationName = collation.name();
    if (inputs.stream().anyMatch(input -> !input.collation().name().equals(collationName))) {
      collation = collation.withApplied("of mixed operands");
    }
    if (kinds.size() > 1) {
      kinds.add(Kind.BLOB);
    }
    Affinity affinity = new Affinity(kinds, Affinity.of(unified.result()).numericStable());
    return new UnifiedBranches(
        unified.branches(), unified.result().withDetail(affinity).withCollation(collation));
  }

  @Override
  public void checkPlan(Plan root) {
    CompoundColumnValidator.validatePlan(root);
  }

  @Override
  public Collation deriveCollation(List<BoundValue> sources) {
    return propagateCollation(BoundValue.NULL, sources).collation();
  }

  /**
   * Copies the first explicit COLLATE among {@code operands} to {@code result}; implicit collations
   * do not propagate.
   */
  static BoundValue propagateCollation(BoundValue result, List<BoundValue> operands) {
    for (BoundValue operand : operands) {
      if (operand.collation().strength() == Collation.Strength.EXPLICIT) {
        return result.withCollation(operand.collation().withApplied(""));
      }
    }
    return result;
  }

  @Override
  public BoundValue bindBySignature(UnboundCall call) {
    List<Expr> operands = buildOperands(call);
    BoundValue result = call.build(operands, call.function().deriveResultType(operands));
    return call.clauses() == null ? propagateCollation(result, call.arguments()) : result;
  }

  /** Returns the arguments of {@code call}, as collation keys where DISTINCT compares them. */
  static List<Expr> buildOperands(UnboundCall call) {
    return call.isDistinct() ? buildKeys(call.arguments()) : BoundValue.toExprs(call.arguments());
  }

  static List<Expr> buildKeys(List<BoundValue> arguments) {
    return arguments.stream().map(findCollation(arguments)::buildKey).toList();
  }

  /** A function compares under the first collation among its arguments. */
  static Collation findCollation(List<BoundValue> arguments) {
    for (BoundValue argument : arguments) {
      if (argument.collation().strength() != Collation.Strength.NONE) {
        return argument.collation();
      }
    }
    return Collation.NONE;
  }

  @Override
  public Evaluation getEvaluation() {
    return EVALUATION;
  }
}
