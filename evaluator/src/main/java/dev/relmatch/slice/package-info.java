/**
 * Derives a query's Spider hardness and SQL features from its tokens. No parser is used, so this
 * accepts any text and adds negligible time to a run of execution metrics.
 */
package dev.relmatch.slice;
