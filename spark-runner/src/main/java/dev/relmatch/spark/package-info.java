/** Spark integration: maps rows of pairs to lines in the {@code results.jsonl} format. */
package dev.relmatch.spark;
