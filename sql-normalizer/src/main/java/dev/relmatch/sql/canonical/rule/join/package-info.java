/** Rules for the sources of a block and the equalities that join them. */
package dev.relmatch.sql.canonical.rule.join;
