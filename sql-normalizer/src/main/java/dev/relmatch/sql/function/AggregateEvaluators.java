package dev.relmatch.sql.function;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.AggregateInput;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.EvaluationContext;
import dev.relmatch.sql.value.NotModelledException;
import dev.relmatch.sql.value.UnroundedDecimal;
import dev.relmatch.sql.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The standard aggregates. Their definitions skip NULLs, so no first argument here is NULL. */
public final class AggregateEvaluators {
  private AggregateEvaluators() {}

  static Object countRows(AggregateInput input) {
    long rowCount = 0;
    for (Arguments row : input.rows()) {
      rowCount += row.hasNull() ? 0 : 1;
    }
    return rowCount;
  }

  /** Returns the maximum or the minimum; any one of them, if several compare equal. */
  public static @Nullable Object chooseExtremum(AggregateInput input, boolean isMax) {
    EvaluationContext context = input.getContext();
    return input.rows().isEmpty()
        ? null
        : context.chooseOne(findExtrema(input.getNonNullValues(), value -> value, isMax, context));
  }

  /** Returns the {@code items} that have the greatest or the least key. */
  public static <T> List<T> findExtrema(
      List<T> items,
      Function<T, @Nullable Object> keyExtractor,
      boolean isMax,
      EvaluationContext context) {
    List<T> extrema = new ArrayList<>(2);
    for (T item : items) {
      int order =
          extrema.isEmpty()
              ? 0
              : context.compare(keyExtractor.apply(item), keyExtractor.apply(extrema.getFirst()));
      order = isMax ? order : -order;
      if (order > 0) {
        extrema.clear();
      }
      if (order >= 0) {
        extrema.add(item);
      }
    }
    return extrema;
  }

  public static @Nullable Object chooseAnyValue(AggregateInput input) {
    List<@Nullable Object> values = new ArrayList<>();
    input.rows().forEach(row -> values.add(row.getNullable(0)));
    return values.isEmpty() ? null : input.getContext().<@Nullable Object>chooseOne(values);
  }

  /** Returns the exact sum of integers and decimals, or the sum of floats if there is one. */
  public static @Nullable Number computeSum(AggregateInput input) {
    if (input.rows().isEmpty()) {
      return null;
    }
    List<Number> summands = getNumbers(input);
    if (summands.stream().anyMatch(Double.class::isInstance)) {
      if (input.site().resultType().equals(Type.SINGLE)) {
        summands.forEach(AggregateEvaluators::requireExactInSinglePrecision);
      }
      return sumFloats(summands);
    }
    BigDecimal sum = BigDecimal.ZERO;
    for (Number summand : summands) {
      sum = sum.add(Values.toDecimal(summand));
    }
    requireModelled(sum.abs().doubleValue() <= 0x1p62, "a sum that may overflow");
    return summands.stream().allMatch(Long.class::isInstance) ? (Number) sum.longValueExact() : sum;
  }

  private static void requireExactInSinglePrecision(Number summand) {
    double value = summand.doubleValue();
    requireModelled(
        value * 16 == Math.rint(value * 16) && Math.abs(value) < 1e4, "a sum in single precision");
  }

  /** The engine may add in any order, so a sum that nearly cancels is not stable. */
  private static double sumFloats(List<Number> summands) {
    double sum = 0;
    double absoluteSum = 0;
    for (Number summand : summands) {
      sum += summand.doubleValue();
      absoluteSum += Math.abs(summand.doubleValue());
    }
    NotModelledException.requireStable(
        absoluteSum <= 0x1p62
            && (sum == 0 || Math.abs(sum) >= Values.RELATIVE_EPSILON * absoluteSum));
    return sum;
  }

  /** Returns the first arguments as numbers; under dynamic typing, the dialect converts others. */
  private static List<Number> getNumbers(AggregateInput input) {
    List<Number> numbers = new ArrayList<>(input.rows().size());
    for (Arguments row : input.rows()) {
      Object value = row.get(0);
      requireModelled(!(value instanceof UnroundedDecimal), "an aggregate of inexact quotients");
      if (!(value instanceof Number)) {
        value = input.getContext().cast(value, Type.ANY, Type.NUMBER);
      }
      if (!(value instanceof Number number)) {
        throw new NotModelledException("an aggregate of this type");
      }
      numbers.add(number);
    }
    return numbers;
  }

  /** Returns the mean: a float, or for a decimal result the dialect's quotient. */
  public static @Nullable Object computeAverage(AggregateInput input) {
    Number sum = computeSum(input);
    if (sum == null) {
      return null;
    }
    return sum instanceof Double || !input.site().resultType().isDecimal()
        ? (Object) (sum.doubleValue() / input.rows().size())
        : input.getContext().divide(sum, (long) input.rows().size());
  }

  /** Returns the variance of a sample, or of the population. */
  public static @Nullable Double computeVariance(AggregateInput input, boolean isSample) {
    int degreesOfFreedom = input.rows().size() - (isSample ? 1 : 0);
    if (degreesOfFreedom <= 0) {
      return null;
    }
    List<Number> numbers = getNumbers(input);
    double mean = sumFloats(numbers) / numbers.size();
    double sumOfSquares = 0;
    for (Number number : numbers) {
      sumOfSquares += Math.pow(number.doubleValue() - mean, 2);
    }
    // Some engines use a formula that cancels when the spread is small beside the mean.
    NotModelledException.requireStable(
        sumOfSquares == 0 ? mean == Math.rint(mean) : sumOfSquares > 1e-6 * mean * mean);
    return sumOfSquares / degreesOfFreedom;
  }

  public static @Nullable Object computeStandardDeviation(AggregateInput input, boolean isSample) {
    Double variance = computeVariance(input, isSample);
    return variance == null ? null : Math.sqrt(variance);
  }

  /** Joins the first arguments as text; the second is the separator, by default a comma. */
  public static @Nullable String joinText(AggregateInput input) {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < input.rows().size(); index++) {
      Arguments row = input.rows().get(index);
      requireModelled(row.size() <= 2, "a concatenation of several expressions");
      if (index > 0) {
        text.append(row.size() == 1 ? "," : row.isNull(1) ? "" : row.castToText(1));
      }
      text.append(row.castToText(0));
      input.getContext().checkTextLength(text.length());
    }
    return input.rows().isEmpty() ? null : text.toString();
  }
}
