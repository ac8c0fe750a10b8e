package dev.relmatch.exec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result. Values are null, Long, Double, BigDecimal, String or {@link Blob}. */
public record Rows(List<String> columns, List<List<@Nullable Object>> rows) implements Outcome {}
