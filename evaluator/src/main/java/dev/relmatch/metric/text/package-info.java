/** Baseline metrics that compute token similarity and ignore SQL semantics. */
package dev.relmatch.metric.text;
