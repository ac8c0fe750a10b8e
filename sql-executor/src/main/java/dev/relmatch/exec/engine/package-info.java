/** Takes a schema and returns the engine on which its queries run. */
package dev.relmatch.exec.engine;
