/**
 * Derives plan properties for the rules: equality, nullability, functional dependencies and
 * implication. The analyses are conservative: false means "not proved". A result that depends on
 * the schema records its constraint in the {@link
 * dev.relmatch.sql.canonical.metadata.NormalizationContext}. Public only for the rule packages.
 */
package dev.relmatch.sql.canonical.metadata;
