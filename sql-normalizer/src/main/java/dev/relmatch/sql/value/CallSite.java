package dev.relmatch.sql.value;

import dev.relmatch.sql.plan.Type;
import java.util.List;

/** The static types of one call, and the context in which it is evaluated. */
public record CallSite(List<Type> operandTypes, Type resultType, EvaluationContext context) {}
