package dev.relmatch.graph;

import dev.relmatch.graph.relnode.OperatorChain;
import java.util.List;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/** The row that an operator of a block reads, as the definition of each of its fields. */
sealed interface InputRow {
  /** The concatenated columns of a block's sources; the list grows as the sources are built. */
  record SourceRow(List<RelationNode> sources) implements InputRow {}

  record ProjectRow(Project project, InputRow input) implements InputRow {}

  record AggregateRow(Aggregate aggregate, InputRow input) implements InputRow {
    /** Returns the input field that field {@code index} copies, or -1 for an aggregate's value. */
    int findInputField(int index) {
      if (index < aggregate.getGroupCount()) {
        return aggregate.getGroupSet().nth(index);
      }
      return OperatorChain.isBareColumn(getCall(index))
          ? getCall(index).getArgList().getFirst()
          : -1;
    }

    AggregateCall getCall(int index) {
      return aggregate.getAggCallList().get(index - aggregate.getGroupCount());
    }
  }

  /** Returns the field of the {@link SourceRow} that field {@code index} copies, or -1. */
  default int findSourceField(int index) {
    return switch (this) {
      case SourceRow _ -> index;
      case ProjectRow(Project project, InputRow input) ->
          project.getProjects().get(index) instanceof RexInputRef ref
              ? input.findSourceField(ref.getIndex())
              : -1;
      case AggregateRow row ->
          row.findInputField(index) < 0
              ? -1
              : row.input().findSourceField(row.findInputField(index));
    };
  }
}
