/**
 * Run directories: {@link dev.relmatch.run.RunDirectory} stores validated pairs and their results;
 * {@link dev.relmatch.run.Run} reads a finished run.
 */
package dev.relmatch.run;
