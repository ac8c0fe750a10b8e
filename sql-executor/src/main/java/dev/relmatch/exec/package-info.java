/**
 * Query execution: a {@link dev.relmatch.exec.Database} takes SQL and returns an {@link
 * dev.relmatch.exec.Outcome}. The subpackages run queries, compare their results and search for
 * witnesses.
 */
package dev.relmatch.exec;
