/**
 * Run-time values, and the interfaces through which a function definition computes them.
 *
 * <p>A value is a plain object, and SQL's NULL is {@code null}:
 *
 * <ul>
 *   <li>{@code Long}: a boolean (0 or 1) or an integer that fits 64 signed bits;
 *   <li>{@code BigDecimal}: an exact decimal with its scale, or a wider integer with scale 0;
 *   <li>{@code Double}: a float of either precision;
 *   <li>{@code String} and {@link BinaryValue};
 *   <li>{@code LocalDate}, {@code LocalTime}, {@code LocalDateTime} (no time zone), {@code Instant}
 *       (with a time zone) and {@link IntervalValue};
 *   <li>{@link ArrayValue}, {@link StructValue}, {@link MapValue} and {@link JsonValue};
 *   <li>{@link LambdaValue}, only as an argument, and {@link UnknownValue}.
 * </ul>
 *
 * <p>An evaluator returns what the real engine returns. Where the engine raises an error it throws
 * {@link EngineErrorException}, and where the result is not known for certain it throws {@link
 * NotModelledException}. Either discards only the database under test.
 */
package dev.relmatch.sql.value;
