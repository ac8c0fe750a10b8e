package dev.relmatch.sql.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A map, as parallel lists in insertion order. Some engines allow duplicate keys. */
public record MapValue(List<@Nullable Object> keys, List<@Nullable Object> values) {}
