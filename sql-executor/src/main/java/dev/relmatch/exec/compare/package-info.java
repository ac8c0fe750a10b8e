/**
 * Result comparison, shared by the witness search and execution match. Takes two results, or two
 * queries and a query runner, and decides whether they match.
 */
package dev.relmatch.exec.compare;
