/** Rules for native dates and timestamps. */
package dev.relmatch.sql.canonical.rule.date;
