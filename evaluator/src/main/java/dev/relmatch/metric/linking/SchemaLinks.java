package dev.relmatch.metric.linking;

import java.util.Set;

/**
 * The names that a query references, in order of first use.
 *
 * @param resolved tables, and columns as {@code table.column}, in the schema's letter case
 * @param unresolved table and column references that are not in the schema
 */
record SchemaLinks(Set<String> resolved, Set<String> unresolved) {}
