package dev.relmatch.exec.witness.data;

import dev.relmatch.exec.Blob;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.ArrayValue;
import dev.relmatch.sql.value.BinaryValue;
import dev.relmatch.sql.value.MapValue;
import dev.relmatch.sql.value.StructValue;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values of arrays, maps and structs, whose members are stored values. */
record NestedValues(Type columnType, Function<Type, ColumnDomain> scalarDomains) {
  private static final int[] COLLECTION_SIZES = {0, 1, 1, 2, 2, 2, 3, 4};

  /** Returns the nth simple value, from 0. A collection has one member, two or none. */
  Object getSimpleValue(int n) {
    int[] nextIndex = {n};
    return buildValue(columnType, (n + 1) % 3, domain -> domain.getSimpleValue(nextIndex[0]++));
  }

  /**
   * Returns a value whose members are {@code constants} of the queries, or among the first {@code
   * cardinality} simple values, so that they repeat and come in any order.
   */
  Object pickValue(List<Object> constants, int cardinality, SplittableRandom random) {
    return buildValue(
        columnType,
        COLLECTION_SIZES[random.nextInt(COLLECTION_SIZES.length)],
        domain -> {
          Object constant =
              constants.isEmpty() || random.nextInt(3) == 0
                  ? null
                  : constants.get(random.nextInt(constants.size()));
          Object member =
              constant == null
                      || (constant instanceof Number && domain.kind() == ColumnDomain.Kind.TEXT)
                  ? null
                  : domain.coerceValue(
                      BoundaryValues.of(constant, random.nextInt(4) == 0 ? Op.NE : Op.EQ, random));
          return member == null ? domain.getSimpleValue(random.nextInt(cardinality + 1)) : member;
        });
  }

  /** Inner collections all have one size, and at least 1, since some engines need that. */
  private Object buildValue(Type type, int size, Function<ColumnDomain, Object> scalars) {
    return switch (type) {
      case Type.ArrayType(Type element) -> new ArrayValue(buildValues(element, size, scalars));
      case Type.MapType(Type key, Type value) -> {
        List<@Nullable Object> keys =
            new ArrayList<>(new LinkedHashSet<>(buildValues(key, size, scalars)));
        yield new MapValue(keys, buildValues(value, keys.size(), scalars));
      }
      case Type.StructType(List<Type.Field> fields) -> {
        List<@Nullable Object> values = new ArrayList<>();
        fields.forEach(field -> values.add(buildValue(field.type(), size, scalars)));
        yield new StructValue(values);
      }
      default -> {
        Object value = scalars.apply(scalarDomains.apply(type));
        yield value instanceof Blob blob ? new BinaryValue(blob.hex()) : value;
      }
    };
  }

  private List<@Nullable Object> buildValues(
      Type type, int count, Function<ColumnDomain, Object> scalars) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      values.add(buildValue(type, Math.min(count, 2), scalars));
    }
    return values;
  }
}
