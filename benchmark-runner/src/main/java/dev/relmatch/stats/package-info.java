/** Statistics: agreement between scores and labels, confidence intervals and significance tests. */
package dev.relmatch.stats;
