package dev.relmatch.sql.canonical.rule.set;

import com.google.common.base.Ascii;
import dev.relmatch.sql.canonical.metadata.CollationKeys;
import dev.relmatch.sql.canonical.rule.PlanRuleContext;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Expr.Literal;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plan.SetOperation;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the constant columns that tell the inputs of a union apart. */
final class UnionTags {
  private static final Pattern PLAIN_TEXT = Pattern.compile("[A-Za-z][ -~]*");

  private UnionTags() {}

  /** Whether each input has a constant in {@code column} that equals that of no other input. */
  static boolean isTagColumn(SetOperation union, int column) {
    Set<Object> tags = new HashSet<>();
    for (Plan input : union.inputs()) {
      Expr output = input instanceof Select select ? select.outputs().get(column) : null;
      Object tag =
          switch (output) {
            case Literal(Long value, _) -> value;
            // A collation may ignore case, spaces and punctuation.
            case Literal(String text, Type type)
                when type.isText() && PLAIN_TEXT.matcher(text).matches() ->
                Ascii.toLowerCase(text).replaceAll("[^a-z0-9]", "");
            case null, default -> null;
          };
      if (tag == null || !tags.add(tag)) {
        return false;
      }
    }
    return true;
  }

  /** Whether {@code union} converts no value to another type or collation key. */
  static boolean preservesValues(SetOperation union, PlanRuleContext context) {
    List<Type> types = union.types();
    for (int column = 0; column < types.size(); column++) {
      if (CollationKeys.isCollationKey(union, column, context.outer())) {
        return false;
      }
      for (Plan input : union.inputs()) {
        Type type = input.types().get(column);
        if (!type.equals(types.get(column))
            && !(type.isInteger() && types.get(column).isInteger())
            && !(input instanceof Select select
                && select.outputs().get(column) instanceof Literal
                && type.hasSameFamily(types.get(column)))) {
          return false;
        }
      }
    }
    return true;
  }
}
