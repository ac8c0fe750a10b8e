/**
 * Approximate normalization: rewrites commonly interchanged SQL idioms to one form. These rewrites
 * are <em>not</em> sound, as the idioms differ on duplicates, ties and NULLs. They affect only
 * partial credit, never a verdict.
 */
package dev.relmatch.graph.approximate;
