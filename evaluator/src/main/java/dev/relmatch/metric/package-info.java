/**
 * The metric API: a metric maps a {@link dev.relmatch.metric.Comparison} to a {@link
 * dev.relmatch.metric.Score}.
 */
package dev.relmatch.metric;
