/** Rules for window functions. */
package dev.relmatch.sql.canonical.rule.window;
