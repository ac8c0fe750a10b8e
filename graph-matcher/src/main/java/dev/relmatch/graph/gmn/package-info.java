/**
 * The graph matching network. {@link dev.relmatch.graph.gmn.Gmn} computes a learned similarity for
 * pairs of reference graphs. {@link dev.relmatch.graph.gmn.Trainer} trains a {@link
 * dev.relmatch.graph.gmn.GmnModel} on labelled pairs.
 */
package dev.relmatch.graph.gmn;
