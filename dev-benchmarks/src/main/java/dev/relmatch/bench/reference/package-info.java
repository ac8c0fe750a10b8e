/** The real engines that relmatch is checked against: SQL statements in, rows or failures out. */
package dev.relmatch.bench.reference;
