package dev.relmatch.sql.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A struct, tuple or row. Its type holds the field names. */
public record StructValue(List<@Nullable Object> fields) {}
