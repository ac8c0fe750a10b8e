/** Finished runs in; out, the golds that look wrong, with evidence. */
package dev.relmatch.audit;
