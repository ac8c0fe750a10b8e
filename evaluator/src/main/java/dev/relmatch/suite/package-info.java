/**
 * Loads {@link dev.relmatch.Pair}s from JSON files, schema files and databases. {@link
 * dev.relmatch.suite.PairFields} converts each record of {@link dev.relmatch.suite.JsonRecords} to
 * a {@link dev.relmatch.suite.SuitePair}, and {@link dev.relmatch.suite.Catalog} resolves its
 * schema and databases.
 */
package dev.relmatch.suite;
