package dev.relmatch.sql.dialect.typed;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import dev.relmatch.sql.function.FunctionCatalog;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.WindowInput;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The navigation functions with IGNORE NULLS, for the dialects that have the clause. */
public final class IgnoreNullsFunctions {
  public static final FunctionDefinition LAG =
      defineVariant(StandardAggregates.LAG).windowedBy(input -> readOffsetValue(input, -1));
  public static final FunctionDefinition LEAD =
      defineVariant(StandardAggregates.LEAD).windowedBy(input -> readOffsetValue(input, 1));
  public static final FunctionDefinition FIRST_VALUE =
      defineVariant(StandardAggregates.FIRST_VALUE)
          .takes(Type.ANY)
          .windowedBy(input -> findValue(input, input.getFrameIndexes(), 1));
  public static final FunctionDefinition LAST_VALUE =
      defineVariant(StandardAggregates.LAST_VALUE)
          .takes(Type.ANY)
          .windowedBy(input -> findValue(input, input.getFrameIndexes().reversed(), 1));
  public static final FunctionDefinition NTH_VALUE =
      defineVariant(StandardAggregates.NTH_VALUE)
          .windowedBy(
              input -> findValue(input, input.getFrameIndexes(), input.getCurrentRow().getInt(1)));

  public static final List<FunctionDefinition> ALL =
      List.of(LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE);

  private IgnoreNullsFunctions() {}

  private static FunctionDefinition defineVariant(FunctionDefinition function) {
    return function.renamed(function.getName() + FunctionCatalog.IGNORE_NULLS_SUFFIX);
  }

  private static @Nullable Object readOffsetValue(WindowInput input, int direction) {
    Arguments current = input.getCurrentRow();
    List<Integer> indexes =
        IntStream.iterate(
                input.getRowIndex() + direction,
                index -> index >= 0 && index < input.getRows().size(),
                index -> index + direction)
            .boxed()
            .toList();
    Object value = findValue(input, indexes, current.size() > 1 ? current.getInt(1) : 1);
    return value == null && current.size() > 2 ? current.getNullable(2) : value;
  }

  /** Returns the value at the 1-based {@code position} among those that are not NULL, or null. */
  private static @Nullable Object findValue(
      WindowInput input, List<Integer> rowIndexes, int position) {
    requireModelled(position > 0, "this offset with IGNORE NULLS");
    input.getCurrentRow().getContext().consumeSteps(rowIndexes.size());
    return rowIndexes.stream()
        .map(input.getRows()::get)
        .filter(row -> !row.isNull(0))
        .skip(position - 1L)
        .findFirst()
        .map(row -> row.get(0))
        .orElse(null);
  }
}
