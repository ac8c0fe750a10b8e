/** Standard SQL, as Calcite reads it: its syntax, types and functions. */
package dev.relmatch.sql.dialect.ansi;
