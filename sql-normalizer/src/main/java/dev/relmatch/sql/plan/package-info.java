/**
 * The plan: an immutable tree with every name resolved and every dialect default explicit.
 *
 * <p>The binder produces it; the canonical rules, the reference graph, the witness search and the
 * printer consume it. Its semantics are dialect-independent, except for named functions and the
 * properties in {@link dev.relmatch.sql.dialect.Semantics}.
 */
package dev.relmatch.sql.plan;
