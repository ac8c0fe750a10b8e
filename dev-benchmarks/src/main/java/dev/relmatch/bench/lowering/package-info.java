/** Checks that the RelNode of a plan is valid for Calcite and has the meaning of its query. */
package dev.relmatch.bench.lowering;
