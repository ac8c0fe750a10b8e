/**
 * Applies a {@link dev.relmatch.context.QueryContext} to a pair's SQL. Queries and scripts with
 * variables and clock reads enter, and self-contained queries leave, so that proofs, witnesses and
 * execution all read the same text.
 */
package dev.relmatch.context;
