/**
 * Trains the graph matching network. {@link dev.relmatch.train.TrainingPipeline} takes real
 * predictions and gold queries, labels pairs by proof and witness, encodes them, trains, calibrates
 * and evaluates. It outputs a model and its metrics on held-out schemas.
 */
package dev.relmatch.train;
