/**
 * Canonical form and proofs. {@link dev.relmatch.sql.canonical.Normalizer} rewrites a bound plan to
 * a canonical plan, or proves two queries equivalent. {@code Rules} lists every rewrite in order,
 * and {@code Rewriter} applies them.
 */
package dev.relmatch.sql.canonical;
