package dev.relmatch.train;

import dev.relmatch.sql.schema.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One schema with its input pairs and queries.
 *
 * @param id a fingerprint of the schema's DDL and dialect
 * @param queries gold queries to generate pairs from
 */
record SchemaDataset(
    String id, Schema schema, Split split, List<InputPair> pairs, List<String> queries) {
  /** A pair of the input, with the user's label if it has one. */
  record InputPair(String gold, String pred, @Nullable Boolean label) {}

  /** The dataset split to which a schema is assigned. */
  enum Split {
    TRAINING,
    /** Used to fit the calibration, which would be overconfident if fitted on training pairs. */
    VALIDATION,
    TEST
  }
}
