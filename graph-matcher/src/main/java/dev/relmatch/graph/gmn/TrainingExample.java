package dev.relmatch.graph.gmn;

/**
 * A labelled training pair.
 *
 * @param target the expected score: 1 if equivalent, 0 if clearly different
 */
public record TrainingExample(EncodedPair pair, float target) {}
