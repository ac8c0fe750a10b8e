/** JSON serialization and deserialization of results. */
package dev.relmatch.json;
