package dev.relmatch.exec.sandbox;

import dev.relmatch.sql.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table, in the order in which they are stored.
 *
 * <p>A row has a value for every column; that of a generated column is ignored. Values are null,
 * Long (BOOLEAN too), Double, BigDecimal, Blob, String, or an array, map or struct value of these.
 * Dates and times are text such as {@code 2020-01-31}, {@code 23:59:00} and {@code 2020-01-31
 * 23:59:00}.
 */
public record TableRows(Table table, List<@Nullable Object[]> rows) {}
