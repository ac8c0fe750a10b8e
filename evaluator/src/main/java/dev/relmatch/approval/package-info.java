/** Reviewed predictions, and proofs that one prediction is equivalent to another. */
package dev.relmatch.approval;
