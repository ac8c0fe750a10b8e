/**
 * The training pair generator: {@link dev.relmatch.train.generate.VariantGenerator} takes a query
 * and returns the SQL of a mutated or rewritten variant. This package assigns no labels; a label
 * requires a proof or a witness.
 */
package dev.relmatch.train.generate;
