package dev.relmatch.graph.gmn;

import ai.djl.ndarray.NDArray;
import ai.djl.nn.Activation;
import dev.relmatch.graph.gmn.Network.Embeddings;

/** The loss function of a training stage. */
public enum Objective {
  /** Minimises the embedding distance of equivalent graphs; penalises others within the margin. */
  CONTRASTIVE {
    @Override
    NDArray computeLosses(Network network, Embeddings embeddings, NDArray targets) {
      NDArray squaredDistance =
          embeddings.gold().sub(embeddings.pred()).square().mean(new int[] {1});
      NDArray marginViolation = Activation.relu(squaredDistance.add(1e-6).sqrt().neg().add(1));
      return targets.mul(squaredDistance).add(targets.neg().add(1).mul(marginViolation.square()));
    }
  },
  /** The cross-entropy of the score against the target. */
  SCORE {
    @Override
    NDArray computeLosses(Network network, Embeddings embeddings, NDArray targets) {
      NDArray logits = network.computeLogits(embeddings);
      return Activation.softPlus(logits).sub(logits.mul(targets));
    }
  };

  abstract NDArray computeLosses(Network network, Embeddings embeddings, NDArray targets);
}
