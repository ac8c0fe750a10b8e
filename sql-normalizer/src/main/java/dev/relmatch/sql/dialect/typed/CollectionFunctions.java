package dev.relmatch.sql.dialect.typed;

import static dev.relmatch.sql.function.FunctionDefinition.scalar;

import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.UnboundCall;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.ArrayValue;
import dev.relmatch.sql.value.NotModelledException;
import dev.relmatch.sql.value.StructValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The constructors and accessors of rows and arrays. */
public final class CollectionFunctions {

  public static final List<FunctionDefinition> ALL =
      List.of(
          scalar("row")
              .spelled()
              .operator("ROW")
              .returns(types ->
                  new Type.StructType(
                      types.stream().map(type -> new Type.Field("", type)).toList()))
              .boundBy(UnboundCall::build),
          scalar("array").spelled().operator("ARRAY").boundBy(UnboundCall::build),
          scalar("item").spelled().operator("ITEM").boundBy(UnboundCall::build));

  private CollectionFunctions() {}

  /** Returns one row for each element of the array that is the only argument; none for NULL. */
  public static List<@Nullable Object[]> listElements(Arguments arguments) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Object element :
        arguments.isNull(0) ? List.<@Nullable Object>of() : arguments.getElements(0)) {
      // Engines differ in whether they flatten an array of arrays.
      NotModelledException.requireModelled(
          !(element instanceof ArrayValue || element instanceof StructValue), "nested elements");
      rows.add(new @Nullable Object[] {element});
    }
    return rows;
  }
}
