package dev.relmatch.graph.gmn;

import java.nio.ByteBuffer;

/** The Adam optimiser, with decoupled weight decay and gradient clipping. */
final class Adam {
  static final int STATE_BYTES = Integer.BYTES + 3 * ParameterLayout.SIZE * Float.BYTES;

  private static final double FIRST_MOMENT_DECAY = 0.9;
  private static final double SECOND_MOMENT_DECAY = 0.99;
  private static final double WEIGHT_DECAY = 0.02;
  private static final double MAX_NORM = 1;

  private final float[] weights;
  private final float[] firstMoments = new float[ParameterLayout.SIZE];
  private final float[] secondMoments = new float[ParameterLayout.SIZE];
  private int stepCount;

  Adam(float[] weights) {
    this.weights = weights;
  }

  float[] getWeights() {
    return weights;
  }

  int getStepCount() {
    return stepCount;
  }

  void applyGradient(float[] gradient, double learningRate) {
    double squaredNorm = 0;
    for (float derivative : gradient) {
      squaredNorm += derivative * derivative;
    }
    if (!Double.isFinite(squaredNorm)) {
      throw new IllegalStateException("Training diverged at step " + stepCount);
    }
    stepCount++;
    double clipFactor = Math.min(1, MAX_NORM / Math.sqrt(squaredNorm));
    double firstBiasCorrection = 1 / (1 - StrictMath.pow(FIRST_MOMENT_DECAY, stepCount));
    double secondBiasCorrection = 1 / (1 - StrictMath.pow(SECOND_MOMENT_DECAY, stepCount));
    for (int i = 0; i < weights.length; i++) {
      double derivative = gradient[i] * clipFactor;
      firstMoments[i] =
          flushSubnormal(
              FIRST_MOMENT_DECAY * firstMoments[i] + (1 - FIRST_MOMENT_DECAY) * derivative);
      secondMoments[i] =
          flushSubnormal(
              SECOND_MOMENT_DECAY * secondMoments[i]
                  + (1 - SECOND_MOMENT_DECAY) * derivative * derivative);
      double direction =
          firstMoments[i]
              * firstBiasCorrection
              / (Math.sqrt(secondMoments[i] * secondBiasCorrection) + 1e-8);
      weights[i] =
          flushSubnormal(weights[i] - learningRate * (direction + WEIGHT_DECAY * weights[i]));
    }
  }

  // The moments of a rare feature decay to subnormal floats, which many processors handle slowly.
  private static float flushSubnormal(double value) {
    return Math.abs(value) < Float.MIN_NORMAL ? 0 : (float) value;
  }

  void saveState(ByteBuffer state) {
    state.putInt(stepCount).asFloatBuffer().put(weights).put(firstMoments).put(secondMoments);
  }

  void restoreState(ByteBuffer state) {
    stepCount = state.getInt();
    state.asFloatBuffer().get(weights).get(firstMoments).get(secondMoments);
  }
}
