/** Rules for patterns, prefixes and dates stored as text. */
package dev.relmatch.sql.canonical.rule.text;
