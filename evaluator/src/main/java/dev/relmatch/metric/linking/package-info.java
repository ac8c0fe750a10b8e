/**
 * Schema linking: measures the overlap of the tables and columns that two queries reference. It
 * uses tokens instead of plans, so a query with an unknown name is scored too.
 */
package dev.relmatch.metric.linking;
