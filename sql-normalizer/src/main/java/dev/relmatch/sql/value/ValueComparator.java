package dev.relmatch.sql.value;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Orders and hashes values, with NULL first and NaN after every other number. Throws {@link
 * NotModelledException} where the engine's answer is not certain.
 *
 * @param defaultCollation applies to text that is not {@link CollatedText}
 * @param ordersMixedTypes whether numbers sort before text and text before bytes; otherwise values
 *     of different types are not modelled
 */
public record ValueComparator(TextComparator defaultCollation, boolean ordersMixedTypes) {
  /** Orders two values as ORDER BY does. */
  public int compare(@Nullable Object left, @Nullable Object right) {
    return compare(left, right, true);
  }

  /** Returns 0 exactly if DISTINCT merges the values; the sign is arbitrary but a total order. */
  public int compareForEquality(@Nullable Object left, @Nullable Object right) {
    return compare(left, right, false);
  }

  /** Returns a hash code that is equal for values that DISTINCT merges. */
  public int hash(@Nullable Object value) {
    return switch (value) {
      case null -> 0;
      case Number number -> Double.hashCode(number.doubleValue() + 0.0);
      case String text -> defaultCollation.toKey(text).hashCode();
      case CollatedText text -> text.collation().toKey(text.text()).hashCode();
      case IntervalValue interval -> hash(interval.getNominalLength());
      case ArrayValue array -> hashElements(array.elements());
      case StructValue struct -> hashElements(struct.fields());
      case MapValue map -> map.keys().size();
      case JsonValue json -> JsonText.formatComparisonKey(json).hashCode();
      default -> value.hashCode();
    };
  }

  private int hashElements(List<@Nullable Object> elements) {
    int hash = 1;
    for (Object element : elements) {
      hash = 31 * hash + hash(element);
    }
    return hash;
  }

  private int compare(@Nullable Object left, @Nullable Object right, boolean ordering) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    Values.requireKnown(left);
    Values.requireKnown(right);
    if (left == null || right == null) {
      return left != null ? 1 : right != null ? -1 : 0;
    }
    if (CollatedText.unwrap(left) instanceof String a
        && CollatedText.unwrap(right) instanceof String b) {
      TextComparator collation =
          left instanceof CollatedText text
              ? text.collation()
              : right instanceof CollatedText text ? text.collation() : defaultCollation;
      return ordering ? collation.compare(a, b) : collation.compareForEquality(a, b);
    }
    return switch (left) {
      case Number a when right instanceof Number b -> compareNumbers(a, b);
      case LocalDate a when right instanceof LocalDate b -> a.compareTo(b);
      case LocalTime a when right instanceof LocalTime b -> a.compareTo(b);
      case LocalDateTime a when right instanceof LocalDateTime b -> a.compareTo(b);
      case Instant a when right instanceof Instant b -> a.compareTo(b);
      case BinaryValue a when right instanceof BinaryValue b -> a.hex().compareTo(b.hex());
      case IntervalValue a when right instanceof IntervalValue b ->
          a.getNominalLength().compareTo(b.getNominalLength());
      case JsonValue a when right instanceof JsonValue b && !ordering ->
          JsonText.formatComparisonKey(a).compareTo(JsonText.formatComparisonKey(b));
      case ArrayValue a when right instanceof ArrayValue b ->
          compareElements(a.elements(), b.elements(), ordering);
      case StructValue a when right instanceof StructValue b ->
          compareElements(a.fields(), b.fields(), ordering);
      default -> {
        requireModelled(ordersMixedTypes || left.equals(right), "a comparison of these types");
        yield getTypeRank(left) - getTypeRank(right);
      }
    };
  }

  private int compareElements(
      List<@Nullable Object> left, List<@Nullable Object> right, boolean ordering) {
    for (int index = 0; index < Math.min(left.size(), right.size()); index++) {
      requireModelled(
          !ordering || (left.get(index) == null) == (right.get(index) == null),
          "the order of a nested NULL");
      int order = compare(left.get(index), right.get(index), ordering);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  private static int compareNumbers(Number left, Number right) {
    if (left instanceof Double || right instanceof Double) {
      double a = left.doubleValue();
      double b = right.doubleValue();
      NotModelledException.requireStable(
          a == b || !(Math.abs(a - b) < Values.RELATIVE_EPSILON * Math.max(1, Math.abs(a))));
      // Engines differ in whether they convert a wide integer to a float before they compare.
      NotModelledException.requireStable(
          a != b || Math.abs(a) < 0x1p53 || (left instanceof Double && right instanceof Double));
      return a == b ? 0 : Double.compare(a, b);
    }
    if (!(left instanceof UnroundedDecimal || right instanceof UnroundedDecimal)) {
      return Values.toDecimal(left).compareTo(Values.toDecimal(right));
    }
    List<BigDecimal> leftVariants = UnroundedDecimal.getVariants(left);
    List<BigDecimal> rightVariants = UnroundedDecimal.getVariants(right);
    int order = leftVariants.getFirst().compareTo(rightVariants.getFirst());
    for (int index = 1; index < leftVariants.size(); index++) {
      requireModelled(
          order == leftVariants.get(index).compareTo(rightVariants.get(index)),
          "a comparison that depends on the rounding of a quotient");
    }
    return order;
  }

  private static int getTypeRank(Object value) {
    return value instanceof Number ? 0 : value instanceof BinaryValue ? 2 : 1;
  }
}
