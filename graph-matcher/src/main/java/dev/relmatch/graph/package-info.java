/**
 * Converts plans to {@link dev.relmatch.graph.ReferenceGraph reference graphs}, and computes a
 * partial-credit score and the differences as SQL text.
 */
package dev.relmatch.graph;
