/**
 * Generates candidate databases. {@link dev.relmatch.exec.witness.data.DatabaseGenerator} takes a
 * schema and two queries, and returns small databases whose rows satisfy, or nearly satisfy, the
 * queries' conditions. Only {@link dev.relmatch.exec.witness.data.CandidateDatabase#isValid}
 * affects the soundness of a verdict.
 */
package dev.relmatch.exec.witness.data;
