/** Rules that merge derived tables with the blocks that read them. */
package dev.relmatch.sql.canonical.rule.nesting;
