/** Exports a run's failures as a pairs file, and its witnesses as test databases. */
package dev.relmatch.export;
