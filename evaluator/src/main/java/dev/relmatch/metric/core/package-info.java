/** Metrics that need only the schema: equivalence, partial matching and the network. */
package dev.relmatch.metric.core;
