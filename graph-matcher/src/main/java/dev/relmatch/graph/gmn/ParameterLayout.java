package dev.relmatch.graph.gmn;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * The network's dimensions, and each parameter's position in one flat weight vector. A single
 * vector simplifies the model file, the optimiser and checkpoints.
 */
final class ParameterLayout {
  static final int WIDTH = 32;
  private static final int HIDDEN_WIDTH = 48;

  /** A node's own state, its children's, its parent's, its source's, its uses' and its match's. */
  private static final int UPDATE_INPUT_WIDTH = 6 * WIDTH;

  /** A gated sum and a maximum. */
  private static final int GRAPH_WIDTH = 2 * WIDTH;

  /** A matrix, or a vector if {@code columnCount} is 0, initialized from a normal distribution. */
  record Parameter(
      int index, int rowCount, int columnCount, double mean, double standardDeviation) {
    int getSize() {
      return rowCount * Math.max(1, columnCount);
    }
  }

  /** Scales its input and adds a bias. */
  record Layer(Parameter weight, Parameter bias) {}

  record PropagationRound(Layer message, Layer query, Layer hidden, Layer update, Layer norm) {}

  private static final List<Parameter> PARAMETERS = new ArrayList<>();

  static final Layer NODE = addDenseLayer(NodeFeature.COUNT, WIDTH, 0.25);
  static final Layer EDGE = addDenseLayer(NodeFeature.EDGE_COUNT, WIDTH, 0.4);

  /** Initialized positive, so that a node initially attends to related nodes. */
  static final Parameter RELATION_BIAS =
      addParameter(NodeRelation.ATTENTION_RELATIONS.size(), 1, 1.5, 0);

  static final List<PropagationRound> ROUNDS = List.of(addRound(), addRound(), addRound());
  static final Layer GATE = addDenseLayer(WIDTH, WIDTH);
  static final Layer VALUE = addDenseLayer(WIDTH, WIDTH);
  static final Layer HEAD = addDenseLayer(3 * GRAPH_WIDTH, HIDDEN_WIDTH);
  static final Layer OUTPUT = addDenseLayer(HIDDEN_WIDTH, 1);

  static final int SIZE = countWeights();

  private ParameterLayout() {}

  static List<Parameter> getParameters() {
    return List.copyOf(PARAMETERS);
  }

  static float[] createInitialWeights(long seed) {
    Random random = new Random(seed);
    float[] weights = new float[SIZE];
    int nextIndex = 0;
    for (Parameter parameter : PARAMETERS) {
      for (int i = 0; i < parameter.getSize(); i++) {
        weights[nextIndex++] =
            (float) (parameter.mean() + parameter.standardDeviation() * random.nextGaussian());
      }
    }
    return weights;
  }

  private static PropagationRound addRound() {
    return new PropagationRound(
        addDenseLayer(WIDTH, WIDTH),
        addDenseLayer(WIDTH, WIDTH / 2, 0.08),
        addDenseLayer(UPDATE_INPUT_WIDTH, HIDDEN_WIDTH),
        addDenseLayer(HIDDEN_WIDTH, WIDTH),
        new Layer(addParameter(WIDTH, 0, 1, 0), addParameter(WIDTH, 0, 0, 0)));
  }

  private static Layer addDenseLayer(int inputWidth, int outputWidth) {
    return addDenseLayer(inputWidth, outputWidth, 1 / Math.sqrt(inputWidth));
  }

  private static Layer addDenseLayer(int inputWidth, int outputWidth, double standardDeviation) {
    return new Layer(
        addParameter(outputWidth, inputWidth, 0, standardDeviation),
        addParameter(outputWidth, 0, 0, 0));
  }

  private static Parameter addParameter(
      int rowCount, int columnCount, double mean, double standardDeviation) {
    Parameter parameter =
        new Parameter(PARAMETERS.size(), rowCount, columnCount, mean, standardDeviation);
    PARAMETERS.add(parameter);
    return parameter;
  }

  private static int countWeights() {
    int size = 0;
    for (Parameter parameter : PARAMETERS) {
      size += parameter.getSize();
    }
    return size;
  }
}
