package dev.relmatch.sql.value;

/**
 * Computes a function as the real engine does. An implementation is stateless. It may also throw
 * {@code ArithmeticException} or {@code DateTimeException}, which count as not modelled.
 */
public sealed interface FunctionEvaluator
    permits ScalarEvaluator, AggregateEvaluator, WindowEvaluator, TableEvaluator {}
