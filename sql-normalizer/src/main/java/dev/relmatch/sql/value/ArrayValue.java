package dev.relmatch.sql.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array. {@code elements} may contain NULLs and must not be modified. */
public record ArrayValue(List<@Nullable Object> elements) {}
