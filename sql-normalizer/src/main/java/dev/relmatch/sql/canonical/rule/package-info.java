/**
 * The three rule interfaces and their contexts. The rules are in the subpackages, one class each.
 * Public only for the rewriter.
 */
package dev.relmatch.sql.canonical.rule;
