/**
 * Parses DDL text into a {@link dev.relmatch.sql.schema.Schema}. {@link
 * dev.relmatch.sql.ddl.SchemaReader} is the entry point. This package executes no statements.
 */
package dev.relmatch.sql.ddl;
