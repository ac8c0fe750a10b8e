/**
 * Two plans in; out, the smallest set of relaxations under which they agree. The rewrites change
 * the queries' meaning, so they never affect a verdict.
 */
package dev.relmatch.relax;
