/**
 * Runs untrusted queries on embedded SQLite: {@link dev.relmatch.exec.sqlite.SqliteFile} on a
 * user's file, and {@link dev.relmatch.exec.sqlite.SqliteEngine} on in-memory databases of a
 * schema.
 */
package dev.relmatch.exec.sqlite;
