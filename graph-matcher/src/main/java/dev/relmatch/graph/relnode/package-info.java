/**
 * Converts between plans and Calcite's relational algebra. {@link
 * dev.relmatch.graph.relnode.LoweredQuery} lowers a plan to a {@code RelNode}, from which the
 * reference graph is built; {@link dev.relmatch.graph.relnode.RelNodeImporter} turns a caller's
 * {@code RelNode} into SQL and a schema.
 */
package dev.relmatch.graph.relnode;
