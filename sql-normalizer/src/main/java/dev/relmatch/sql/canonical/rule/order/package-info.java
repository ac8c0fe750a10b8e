/** Rules for ORDER BY, LIMIT and blocks without rows. */
package dev.relmatch.sql.canonical.rule.order;
