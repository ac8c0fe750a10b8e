/**
 * The schema model: tables, views and constraints. {@link dev.relmatch.sql.ddl} writes these
 * values; the binder, the canonical rules and the witness search read them.
 */
package dev.relmatch.sql.schema;
