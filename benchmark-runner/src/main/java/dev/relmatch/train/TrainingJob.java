package dev.relmatch.train;

import dev.relmatch.graph.gmn.GmnModel;
import dev.relmatch.suite.Sources;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The inputs and hyperparameters of a training run.
 *
 * @param pairsFile real predictions; unlabelled pairs are labelled by a proof or a witness
 * @param queriesFile gold queries to generate pairs from
 * @param initialModel the model to fine-tune; null to train a new one
 * @param variantCount the number of pairs to generate from each query
 * @param threadCount the number of labelling and encoding threads; does not affect the result
 * @param workDirectory stores labels and checkpoints, from which a repeated job resumes
 */
public record TrainingJob(
    Path pairsFile,
    @Nullable Path queriesFile,
    Sources sources,
    @Nullable GmnModel initialModel,
    int variantCount,
    int epochs,
    long seed,
    int threadCount,
    Path workDirectory) {}
