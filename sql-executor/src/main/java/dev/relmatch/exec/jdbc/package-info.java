/**
 * Runs untrusted queries on database servers. {@link dev.relmatch.exec.jdbc.JdbcDatabase} reads a
 * user's data; {@link dev.relmatch.exec.jdbc.ScratchServer} hosts scratch namespaces for the
 * witness search. Both take a JDBC URL and never expose its password.
 */
package dev.relmatch.exec.jdbc;
