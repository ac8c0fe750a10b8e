package dev.relmatch.exec.witness;

import dev.relmatch.exec.Rows;
import dev.relmatch.exec.sandbox.EngineKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A database on which two queries were run and returned different results, or only the prediction
 * failed.
 *
 * @param inserts INSERT statements in the schema's dialect; empty for the empty database
 * @param tables the rows by table name, with only the columns that the queries read
 * @param predError the error that the prediction raises, in which case {@code pred} is empty
 * @param now the current timestamp of both queries; null if neither reads the clock
 * @param engine what ran the queries
 */
public record Witness(
    DiffersOn differsOn,
    String inserts,
    Map<String, Rows> tables,
    Rows gold,
    Rows pred,
    @Nullable String predError,
    @Nullable String now,
    EngineKind engine) {}
