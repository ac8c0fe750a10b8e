package dev.relmatch.sql.value;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.CharMatcher;
import dev.relmatch.sql.plan.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The argument values of one call. A typed getter throws {@link NotModelledException} if the
 * argument is NULL, absent or of another kind, so an evaluator handles only the cases it knows.
 */
public final class Arguments {
  private final @Nullable Object[] values;
  private final CallSite site;

  /** {@code values} is not copied. */
  public Arguments(@Nullable Object[] values, CallSite site) {
    this.values = values;
    this.site = site;
  }

  public int size() {
    return values.length;
  }

  public Type getType(int index) {
    return site.operandTypes().get(index);
  }

  public Type getResultType() {
    return site.resultType();
  }

  public EvaluationContext getContext() {
    return site.context();
  }

  public boolean isNull(int index) {
    return values[index] == null;
  }

  public boolean hasNull() {
    for (Object value : values) {
      if (value == null) {
        return true;
      }
    }
    return false;
  }

  public boolean hasUnknown() {
    for (Object value : values) {
      if (value == UnknownValue.INSTANCE) {
        return true;
      }
    }
    return false;
  }

  public @Nullable Object[] toArray() {
    return values.clone();
  }

  /** Returns the argument as it is: possibly NULL, and text possibly as {@link CollatedText}. */
  public @Nullable Object getNullable(int index) {
    return values[index];
  }

  /** Returns the non-NULL argument as it is: text possibly as {@link CollatedText}. */
  public Object get(int index) {
    Object value = index < values.length ? values[index] : null;
    if (value == null) {
      throw new NotModelledException("a NULL or absent argument");
    }
    return value;
  }

  /** Returns the argument, which must be an instance of {@code valueClass}. */
  public <T> T get(int index, Class<T> valueClass) {
    Object value = CollatedText.unwrap(get(index));
    requireModelled(valueClass.isInstance(value), "an argument of this type");
    return valueClass.cast(Objects.requireNonNull(value));
  }

  public boolean getBoolean(int index) {
    return Values.isTrue(get(index, Number.class));
  }

  public String getText(int index) {
    return get(index, String.class);
  }

  /** Returns text with one byte for each character, whose case every locale maps alike. */
  public String getAsciiText(int index) {
    String text = getText(index);
    requireModelled(CharMatcher.ascii().matchesAllOf(text), "non-ASCII text in this function");
    return text;
  }

  /** Returns text without surrogate pairs, whose Java indexes count characters. */
  public String getBmpText(int index) {
    String text = getText(index);
    requireModelled(
        text.codePointCount(0, text.length()) == text.length(), "supplementary characters");
    return text;
  }

  /** Returns the dialect's cast of the argument to text. */
  public String castToText(int index) {
    return get(index, Object.class) instanceof String text
        ? text
        : String.valueOf(getContext().cast(get(index), getType(index), Type.TEXT));
  }

  public double getDouble(int index) {
    return get(index, Number.class).doubleValue();
  }

  public BigDecimal getDecimal(int index) {
    return Values.toDecimal(get(index, Number.class));
  }

  /** Returns a number that has no fraction. */
  public long getLong(int index) {
    return get(index) instanceof Long integer ? integer : getDecimal(index).longValueExact();
  }

  /** Returns a count or a position, small enough that adding two cannot overflow. */
  public int getInt(int index) {
    long value = getLong(index);
    requireModelled(value > -(1 << 30) && value < 1 << 30, "a count of this magnitude");
    return (int) value;
  }

  public LocalDate getDate(int index) {
    return getDateTime(index).toLocalDate();
  }

  /** Returns a date or a timestamp as a local time in the session's time zone. */
  public LocalDateTime getDateTime(int index) {
    return switch (get(index)) {
      case LocalDate date -> date.atStartOfDay();
      case Instant instant -> LocalDateTime.ofInstant(instant, getContext().getTimeZone());
      default -> get(index, LocalDateTime.class);
    };
  }

  public IntervalValue getInterval(int index) {
    return get(index, IntervalValue.class);
  }

  public List<@Nullable Object> getElements(int index) {
    return get(index, ArrayValue.class).elements();
  }

  public LambdaValue getLambda(int index) {
    return get(index, LambdaValue.class);
  }
}
