package dev.relmatch.graph.gmn;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.LayerNorm;
import dev.relmatch.graph.gmn.ParameterLayout.Layer;
import dev.relmatch.graph.gmn.ParameterLayout.Parameter;
import dev.relmatch.graph.gmn.ParameterLayout.PropagationRound;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The forward pass, for both training and scoring. Node states have the shape [graphs, nodes,
 * width]; see {@link TensorBatch} for the order of the graphs.
 */
final class Network {
  private static final int[] NODE_AXIS = {1};

  /** Low enough that a padded node gets exactly no attention and is never a maximum. */
  private static final double MASK_VALUE = -1e9;

  private final List<NDArray> parameters = new ArrayList<>();
  private final Set<NetworkComponent> components;

  /** Creates a network over the flat vector {@code weights}, whose data type sets the precision. */
  Network(NDArray weights, Set<NetworkComponent> components) {
    this.components = components;
    List<Parameter> layout = ParameterLayout.getParameters();
    long[] endOffsets = new long[layout.size()];
    for (int i = 0; i < endOffsets.length; i++) {
      endOffsets[i] = (i == 0 ? 0 : endOffsets[i - 1]) + layout.get(i).getSize();
    }
    NDList slices = weights.split(endOffsets);
    for (Parameter parameter : layout) {
      NDArray slice = slices.get(parameter.index());
      parameters.add(
          parameter.columnCount() == 0
              ? slice
              : slice.reshape(parameter.rowCount(), parameter.columnCount()));
    }
  }

  /** One vector for each gold graph, and one for each prediction's. */
  record Embeddings(NDArray gold, NDArray pred) {}

  /** Embeds each graph with cross-attention to the other. {@code manager} owns the new tensors. */
  Embeddings embedPairs(List<EncodedPair> pairs, NDManager manager) {
    TensorBatch batch =
        new TensorBatch(pairs, components, manager, parameters.getFirst().getDataType());
    NDArray padding = batch.nodeMask.neg().add(1).mul(MASK_VALUE);
    NDArray states = applyLinear(ParameterLayout.NODE, batch.features);
    NDArray edges = applyLinear(ParameterLayout.EDGE, batch.edges);
    NDArray bias =
        batch
            .relations
            .matMul(getTensor(ParameterLayout.RELATION_BIAS))
            .reshape(batch.graphCount, batch.nodeCount, batch.nodeCount)
            .add(swapPairSides(padding).swapAxes(1, 2));
    for (PropagationRound round : ParameterLayout.ROUNDS) {
      NDArray childMessages =
          batch.children.matMul(Activation.relu(applyLinear(round.message(), states).add(edges)));
      NDArray neighbourMessages =
          batch.neighbours.matMul(states).reshape(batch.graphCount, batch.nodeCount, -1);
      NDArray inputs =
          NDArrays.concat(
              new NDList(
                  states,
                  childMessages,
                  neighbourMessages,
                  computeAttentionResidual(round, states, bias)),
              2);
      NDArray update =
          applyLinear(round.update(), Activation.relu(applyLinear(round.hidden(), inputs)));
      states = applyLayerNorm(round.norm(), states.add(update));
    }
    NDList sides = poolNodes(states, batch.nodeMask, padding).split(2);
    return new Embeddings(sides.get(0), sides.get(1));
  }

  /** Returns one logit per pair. Only the head is asymmetric in gold and prediction. */
  NDArray computeLogits(Embeddings embeddings) {
    NDArray absoluteDifference = embeddings.gold().sub(embeddings.pred()).abs();
    NDArray inputs =
        NDArrays.concat(new NDList(embeddings.gold(), embeddings.pred(), absoluteDifference), 1);
    return applyLinear(
            ParameterLayout.OUTPUT, Activation.relu(applyLinear(ParameterLayout.HEAD, inputs)))
        .squeeze(1);
  }

  /** Returns each node's state minus the attention-weighted states of the other graph. */
  private NDArray computeAttentionResidual(PropagationRound round, NDArray states, NDArray bias) {
    if (!components.contains(NetworkComponent.ATTENTION)) {
      return states.zerosLike();
    }
    NDArray queries = applyLinear(round.query(), states);
    NDArray attention = queries.matMul(swapPairSides(queries).swapAxes(1, 2)).add(bias).softmax(2);
    return states.sub(attention.matMul(swapPairSides(states)));
  }

  /** The sum accumulates many small differences; the maximum preserves a single large one. */
  private NDArray poolNodes(NDArray states, NDArray nodeMask, NDArray padding) {
    NDArray gated =
        Activation.sigmoid(applyLinear(ParameterLayout.GATE, states))
            .mul(applyLinear(ParameterLayout.VALUE, states));
    NDArray sum = gated.mul(nodeMask).sum(NODE_AXIS).mul(0.125);
    return sum.concat(gated.add(padding).max(NODE_AXIS), 1);
  }

  /** For each graph, the tensor of the graph that it is paired with. */
  private static NDArray swapPairSides(NDArray graphs) {
    NDList sides = graphs.split(2);
    return sides.get(1).concat(sides.get(0));
  }

  private NDArray applyLinear(Layer layer, NDArray input) {
    return Linear.linear(input, getTensor(layer.weight()), getTensor(layer.bias())).head();
  }

  private NDArray applyLayerNorm(Layer layer, NDArray input) {
    return LayerNorm.layerNorm(
            input,
            new Shape(ParameterLayout.WIDTH),
            getTensor(layer.weight()),
            getTensor(layer.bias()),
            1e-5f)
        .head();
  }

  private NDArray getTensor(Parameter parameter) {
    return parameters.get(parameter.index());
  }
}
