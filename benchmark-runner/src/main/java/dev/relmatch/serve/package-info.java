/** The HTTP and MCP servers. Results have the format of {@code results.jsonl}. */
package dev.relmatch.serve;
