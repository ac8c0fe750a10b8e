/** Calls the system under test: pairs enter without predictions, and leave with its replies. */
package dev.relmatch.agent;
