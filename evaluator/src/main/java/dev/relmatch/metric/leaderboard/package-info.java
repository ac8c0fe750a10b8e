/**
 * Metrics that reproduce the Spider and BIRD evaluation scripts, including their defects. No other
 * package uses these comparison rules.
 */
package dev.relmatch.metric.leaderboard;
