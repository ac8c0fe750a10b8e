/** Aggregates pairs and their results into the totals of a run. */
package dev.relmatch.summary;
