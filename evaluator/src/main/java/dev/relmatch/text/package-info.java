/** Formats results, numbers and tables as plain text that is safe for terminal output. */
package dev.relmatch.text;
