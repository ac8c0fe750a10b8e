/** Rules for UNION, INTERSECT and EXCEPT. */
package dev.relmatch.sql.canonical.rule.set;
