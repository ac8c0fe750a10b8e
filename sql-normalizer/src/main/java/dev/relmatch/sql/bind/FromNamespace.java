package dev.relmatch.sql.bind;

import com.google.common.base.Ascii;
import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.dialect.ResolutionRule;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.schema.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The names that a FROM clause, or a subtree of one, declares.
 *
 * @param fields the columns visible to {@code *} and unqualified names; a USING column occurs once
 */
record FromNamespace(List<FromItem> relations, List<BoundColumn> fields) {
  static final FromNamespace EMPTY = new FromNamespace(List.of(), List.of());

  static FromNamespace of(FromItem relation) {
    return new FromNamespace(List.of(relation), relation.fields());
  }

  FromNamespace merge(FromNamespace other) {
    return new FromNamespace(concat(relations, other.relations), concat(fields, other.fields));
  }

  /** Applies {@code mapping} to every column, qualified or not. */
  FromNamespace mapFields(UnaryOperator<BoundColumn> mapping) {
    return new FromNamespace(
        Exprs.map(
            relations,
            item -> new FromItem(item.name(), item.source(), Exprs.map(item.fields(), mapping))),
        Exprs.map(fields, mapping));
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> result = new ArrayList<>(first.size() + second.size());
    result.addAll(first);
    result.addAll(second);
    return result;
  }

  /** Returns the FROM items named {@code qualifier}, or all of them if it is null. */
  List<FromItem> findByName(@Nullable String qualifier, BindingContext context) {
    if (qualifier == null) {
      return relations;
    }
    List<FromItem> matches = new ArrayList<>(1);
    for (FromItem relation : relations) {
      if (context.isSameTableName(relation.name(), qualifier)) {
        matches.add(relation);
      }
    }
    return matches;
  }

  @Nullable BoundValue findColumn(@Nullable String qualifier, String name, BindingContext context) {
    BoundValue match = null;
    if (qualifier == null) {
      match = findColumnIn(fields, null, name, name, context);
    } else {
      for (FromItem relation : findByName(qualifier, context)) {
        match = findColumnIn(relation.fields(), match, name, qualifier + "." + name, context);
      }
    }
    return match == null && context.hasResolution(ResolutionRule.ROWID) && isRowid(name)
        ? resolveRowid(findByName(qualifier, context))
        : match;
  }

  boolean isAmbiguous(String name, BindingContext context) {
    return fields.stream().filter(field -> context.isSameName(field.name(), name)).count() > 1;
  }

  private static @Nullable BoundValue findColumnIn(
      List<BoundColumn> fields,
      @Nullable BoundValue previousMatch,
      String name,
      String displayName,
      BindingContext context) {
    BoundValue match = previousMatch;
    for (BoundColumn field : fields) {
      if (context.isSameName(field.name(), name)) {
        if (match != null) {
          String message = "ambiguous column name: " + displayName;
          throw context.hasResolution(ResolutionRule.NONSTANDARD_COMBINING)
              ? PlanningException.ofUnsupported(message)
              : PlanningException.ofInvalid(message);
        }
        match = field.value();
      }
    }
    return match;
  }

  private static boolean isRowid(String name) {
    return switch (Ascii.toLowerCase(name)) {
      case "rowid", "oid", "_rowid_" -> true;
      default -> false;
    };
  }

  private static @Nullable BoundValue resolveRowid(List<FromItem> candidates) {
    if (candidates.isEmpty()) {
      return null;
    }
    if (candidates.size() == 1 && candidates.getFirst().source().plan() instanceof Plan.Scan scan) {
      for (Key key : scan.table().keys()) {
        int column = key.columns().getFirst();
        if (key.primary()
            && key.guaranteed()
            && key.columns().size() == 1
            && Ascii.equalsIgnoreCase(
                scan.table().columns().get(column).declaredType(), "integer")) {
          return candidates.getFirst().fields().get(column).value();
        }
      }
    }
    throw PlanningException.ofUnsupported("rowid of a table without an INTEGER PRIMARY KEY");
  }
}
