package dev.relmatch.sql.function;

import dev.relmatch.sql.value.AggregateInput;
import dev.relmatch.sql.value.ArrayValue;
import dev.relmatch.sql.value.EvaluationContext;
import dev.relmatch.sql.value.LambdaValue;
import dev.relmatch.sql.value.NotModelledException;
import dev.relmatch.sql.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Operations on the elements of arrays. Each dialect supplies its argument order and its treatment
 * of NULLs; here NULL equals NULL.
 */
public final class ArrayEvaluators {
  private ArrayEvaluators() {}

  /** Returns the 0-based index of the first element that equals {@code value}, or -1. */
  public static int findIndex(
      List<@Nullable Object> elements, @Nullable Object value, EvaluationContext context) {
    context.consumeSteps(elements.size());
    for (int index = 0; index < elements.size(); index++) {
      if (context.compareForEquality(elements.get(index), value) == 0) {
        return index;
      }
    }
    return -1;
  }

  /** Returns the first occurrence of each element. */
  public static List<@Nullable Object> removeDuplicates(
      List<? extends @Nullable Object> elements, EvaluationContext context) {
    List<@Nullable Object> distinctElements = new ArrayList<>();
    for (Object element : elements) {
      if (findIndex(distinctElements, element, context) < 0) {
        distinctElements.add(element);
      }
    }
    return distinctElements;
  }

  /** Returns the elements that are not NULL. */
  public static List<@Nullable Object> removeNulls(List<@Nullable Object> elements) {
    List<@Nullable Object> nonNullElements = new ArrayList<>(elements);
    nonNullElements.removeIf(Objects::isNull);
    return nonNullElements;
  }

  /** Returns the result of {@code lambda} for each element. */
  public static List<@Nullable Object> mapElements(
      List<@Nullable Object> elements, LambdaValue lambda) {
    List<@Nullable Object> results = new ArrayList<>(elements.size());
    for (Object element : elements) {
      results.add(lambda.apply(new @Nullable Object[] {element}));
    }
    return results;
  }

  /** Returns the elements for which {@code lambda} is true. */
  public static List<@Nullable Object> filterElements(
      List<@Nullable Object> elements, LambdaValue lambda) {
    List<@Nullable Object> matches = new ArrayList<>(elements);
    matches.removeIf(element -> !Values.isTrue(lambda.apply(new @Nullable Object[] {element})));
    return matches;
  }

  /** Returns the elements that are not NULL in the dialect's order, followed by the NULLs. */
  public static List<@Nullable Object> sortElements(
      List<@Nullable Object> elements, boolean descending, EvaluationContext context) {
    context.consumeSteps(4L * elements.size());
    List<@Nullable Object> sorted = removeNulls(elements);
    sorted.sort((a, b) -> descending ? context.compare(b, a) : context.compare(a, b));
    sorted.addAll(Collections.nCopies(elements.size() - sorted.size(), null));
    return sorted;
  }

  /** Concatenates {@code arrays}, none of which may be NULL. */
  public static ArrayValue concatenateArrays(
      List<@Nullable Object> arrays, EvaluationContext context) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (Object value : arrays) {
      if (!(value instanceof ArrayValue array)) {
        throw new NotModelledException("a concatenation of other values than arrays");
      }
      context.consumeSteps(array.elements().size());
      elements.addAll(array.elements());
    }
    return new ArrayValue(elements);
  }

  /** Returns the array of the first arguments, in input order. */
  public static ArrayValue collectElements(AggregateInput input) {
    return new ArrayValue(new ArrayList<>(input.getNonNullValues()));
  }
}
