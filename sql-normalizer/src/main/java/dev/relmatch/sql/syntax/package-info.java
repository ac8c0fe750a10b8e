/** Tokenizes SQL text and parses it into Calcite syntax trees under a dialect's syntax. */
package dev.relmatch.sql.syntax;
