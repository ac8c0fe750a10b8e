/**
 * Execution match on the user's data: computes the {@code exec} score and detects constraints that
 * the data violates.
 */
package dev.relmatch.metric.execution;
