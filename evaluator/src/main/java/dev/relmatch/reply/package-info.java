/** A language model's reply enters, and the query that is its final answer leaves. */
package dev.relmatch.reply;
