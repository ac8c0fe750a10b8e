/** Rules for constants, logic, comparisons, CASE, casts and scalar functions. */
package dev.relmatch.sql.canonical.rule.scalar;
