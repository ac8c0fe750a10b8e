/** The differential benchmark: pairs in, the verdicts that a real engine contradicts out. */
package dev.relmatch.bench.differential;
