package dev.relmatch.exec;

import dev.relmatch.sql.canonical.Canonical;
import org.jspecify.annotations.Nullable;

/** A query's original SQL, and its canonical plan if it has one. */
public record PlannedSql(String sql, @Nullable Canonical canonical) {}
