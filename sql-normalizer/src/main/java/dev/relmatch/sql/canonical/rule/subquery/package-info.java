/** Rules for IN, EXISTS and scalar subqueries. */
package dev.relmatch.sql.canonical.rule.subquery;
