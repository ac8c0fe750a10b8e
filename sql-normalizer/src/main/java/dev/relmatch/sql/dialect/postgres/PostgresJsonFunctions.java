package dev.relmatch.sql.dialect.postgres;

import static dev.relmatch.sql.function.FunctionDefinition.aggregate;
import static dev.relmatch.sql.function.FunctionDefinition.scalar;
import static dev.relmatch.sql.function.FunctionDefinition.table;
import static dev.relmatch.sql.function.FunctionTrait.READS_JSON_PATH;
import static dev.relmatch.sql.function.FunctionTrait.STRICT;
import static dev.relmatch.sql.plan.Type.ANY;
import static dev.relmatch.sql.plan.Type.BIGINT;
import static dev.relmatch.sql.plan.Type.BOOLEAN;
import static dev.relmatch.sql.plan.Type.INTEGER;
import static dev.relmatch.sql.plan.Type.TEXT;
import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.relmatch.sql.dialect.BoundValue;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.function.UnboundCall;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.plan.Type.ArrayType;
import dev.relmatch.sql.plan.Type.JsonType;
import dev.relmatch.sql.plan.Type.StructType;
import dev.relmatch.sql.plan.Type.TimestampType;
import dev.relmatch.sql.value.AggregateInput;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.ArrayValue;
import dev.relmatch.sql.value.CollatedText;
import dev.relmatch.sql.value.EvaluationContext;
import dev.relmatch.sql.value.IsoText;
import dev.relmatch.sql.value.JsonText;
import dev.relmatch.sql.value.JsonValue;
import dev.relmatch.sql.value.NotModelledException;
import dev.relmatch.sql.value.UnknownValue;
import dev.relmatch.sql.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's json and jsonb functions and operators. */
final class PostgresJsonFunctions {
  private static final JsonType JSON = new JsonType(false);
  private static final JsonType JSONB = new JsonType(true);
  private static final Type TEXT_ARRAY = new ArrayType(TEXT);

  private static final List<FunctionDefinition> OPERATORS =
      List.of(
          defineAccessor("->", ANY)
              .returns(List::getFirst)
              .with(READS_JSON_PATH)
              .evaluatedBy(PostgresJsonFunctions::findChild),
          defineAccessor("->>", ANY)
              .returns(TEXT)
              .with(READS_JSON_PATH)
              .evaluatedBy(arguments -> toText(findChild(arguments), arguments)),
          defineAccessor("#>", TEXT_ARRAY)
              .returns(List::getFirst)
              .evaluatedBy(arguments -> findDescendant(arguments, arguments.getElements(1))),
          defineAccessor("#>>", TEXT_ARRAY)
              .returns(TEXT)
              .evaluatedBy(arguments ->
                  toText(findDescendant(arguments, arguments.getElements(1)), arguments)),
          defineKeyTest("?", TEXT)
              .with(READS_JSON_PATH)
              .evaluatedBy(
                  arguments -> Values.fromBoolean(hasKey(arguments, arguments.getText(1)))),
          defineKeyTest("?|", TEXT_ARRAY)
              .evaluatedBy(arguments ->
                  Values.fromBoolean(getKeys(arguments).anyMatch(key -> hasKey(arguments, key)))),
          defineKeyTest("?&", TEXT_ARRAY)
              .evaluatedBy(arguments ->
                  Values.fromBoolean(getKeys(arguments).allMatch(key -> hasKey(arguments, key)))));

  static final List<FunctionDefinition> ALL =
      Stream.of(OPERATORS, defineFunctions("json", JSON), defineFunctions("jsonb", JSONB))
          .flatMap(List::stream)
          .toList();

  private PostgresJsonFunctions() {}

  private static List<FunctionDefinition> defineFunctions(String prefix, JsonType type) {
    FunctionDefinition.Binding binding = call -> bindDocumentFunction(call, type);
    FunctionDefinition extractPath =
        scalar(prefix + "_extract_path")
            .takes(type, TEXT)
            .variadic(TEXT)
            .returns(type)
            .with(READS_JSON_PATH)
            .boundBy(binding);
    FunctionDefinition elements = table(prefix + "_array_elements").takes(type).boundBy(binding);
    FunctionDefinition members = table(prefix + "_each").takes(type).boundBy(binding);
    return List.of(
        extractPath.evaluatedBy(PostgresJsonFunctions::extractPath),
        extractPath
            .renamed(prefix + "_extract_path_text")
            .returns(TEXT)
            .evaluatedBy(arguments -> toText(extractPath(arguments), arguments)),
        scalar(prefix + "_typeof")
            .takes(type)
            .returns(TEXT)
            .boundBy(binding)
            .evaluatedBy(arguments -> getTypeName(getDocument(arguments))),
        scalar(prefix + "_array_length")
            .takes(type)
            .returns(INTEGER)
            .boundBy(binding)
            .evaluatedBy(arguments -> (long) getDocument(arguments).getElements().size()),
        scalar("to_" + prefix)
            .takes(ANY)
            .returns(type)
            .boundBy(call ->
                call.getArgument(0).isUntyped() || call.getArgument(0).isNull()
                    ? null
                    : call.build())
            .evaluatedBy(arguments -> new JsonValue(toContent(arguments, 0))),
        scalar(prefix + "_build_array")
            .returns(type)
            .boundBy(UnboundCall::build)
            .evaluatedWithNullsBy(PostgresJsonFunctions::buildArray),
        scalar(prefix + "_build_object")
            .returns(type)
            .boundBy(UnboundCall::build)
            .evaluatedWithNullsBy(arguments -> buildObject(List.of(arguments))),
        aggregate(prefix + "_agg")
            .takes(ANY)
            .returns(type)
            .aggregatedBy(PostgresJsonFunctions::aggregateElements),
        aggregate(prefix + "_object_agg")
            .takes(ANY, ANY)
            .returns(type)
            .aggregatedBy(input -> input.rows().isEmpty() ? null : buildObject(input.rows())),
        elements
            .returns(StructType.of("value", type))
            .generatedBy(arguments -> listElements(arguments, false)),
        elements
            .renamed(prefix + "_array_elements_text")
            .returns(StructType.of("value", TEXT))
            .generatedBy(arguments -> listElements(arguments, true)),
        members
            .returns(createMemberType(type))
            .generatedBy(arguments -> listMembers(arguments, false)),
        members
            .renamed(prefix + "_each_text")
            .returns(createMemberType(TEXT))
            .generatedBy(arguments -> listMembers(arguments, true)),
        members
            .renamed(prefix + "_object_keys")
            .returns(StructType.of(prefix + "_object_keys", TEXT))
            .generatedBy(arguments ->
                Lists.transform(listMembers(arguments, false), row -> Arrays.copyOf(row, 1))));
  }

  private static Type createMemberType(Type valueType) {
    return new StructType(List.of(new Type.Field("key", TEXT), new Type.Field("value", valueType)));
  }

  private static FunctionDefinition defineAccessor(String symbol, Type pathType) {
    return scalar(symbol)
        .spelled()
        .operator(symbol)
        .takes(ANY, ANY)
        .with(STRICT)
        .boundBy(call -> bindAccessor(call, pathType));
  }

  private static FunctionDefinition defineKeyTest(String symbol, Type keyType) {
    return defineAccessor(symbol, keyType)
        .returns(BOOLEAN)
        .boundBy(call -> {
          PostgresFunctions.checkArguments(call, !call.getArgument(0).getType().equals(JSON));
          return bindAccessor(call, keyType);
        });
  }

  /** Extensions such as hstore overload these operators, but none does for text or numbers. */
  private static @Nullable BoundValue bindAccessor(UnboundCall call, Type pathType) {
    BoundValue document = call.getArgument(0);
    PostgresFunctions.checkArguments(call, document.getType().isAny() || document.isUntyped());
    BoundValue path = call.getArgument(1);
    if (pathType instanceof ArrayType && path.isUntyped()) {
      path = call.typing().bindCast(path, "text[]", List.of());
    }
    if (!(document.getType() instanceof JsonType)) {
      return document.isUntyped() ? null : call.build();
    }
    boolean isValid =
        pathType.equals(ANY)
            ? path.getType().isText()
                || (path.getType().isInteger() && !path.getType().equals(BIGINT))
            : path.getType().equals(pathType) || (pathType.isText() && path.getType().isText());
    return isValid ? call.withArguments(document, path).build() : null;
  }

  private static @Nullable BoundValue bindDocumentFunction(UnboundCall call, JsonType type) {
    List<BoundValue> arguments = new ArrayList<>(call.arguments());
    if (arguments.getFirst().isUntyped()) {
      arguments.set(
          0,
          call.typing()
              .bindCast(arguments.getFirst(), type.normalized() ? "jsonb" : "json", List.of()));
    }
    Type actualType = arguments.getFirst().getType();
    PostgresFunctions.checkArguments(
        call, actualType.equals(type) || (actualType.isAny() && !(actualType instanceof JsonType)));
    return call.withArguments(arguments).bindBySignature();
  }

  private static JsonValue getDocument(Arguments arguments) {
    return arguments.get(0, JsonValue.class);
  }

  private static @Nullable JsonValue findChild(Arguments arguments) {
    JsonValue document = getDocument(arguments);
    if (!(arguments.get(1) instanceof Long index)) {
      return document.findMember(arguments.getText(1));
    }
    // A jsonb scalar is stored as an array of one element.
    requireModelled(document.isContainer(), "an element of a JSON scalar");
    return findElement(document, index);
  }

  private static @Nullable JsonValue findElement(JsonValue document, long index) {
    return document.findElement(
        index < 0 && document.content() instanceof List<?> elements
            ? index + elements.size()
            : index);
  }

  private static @Nullable JsonValue extractPath(Arguments arguments) {
    return findDescendant(
        arguments, Arrays.asList(arguments.toArray()).subList(1, arguments.size()));
  }

  private static @Nullable JsonValue findDescendant(
      Arguments arguments, List<@Nullable Object> path) {
    JsonValue current = getDocument(arguments);
    for (Object step : path) {
      if (current == null || step == null) {
        return null;
      }
      String name = String.valueOf(CollatedText.unwrap(step));
      Integer index = Ints.tryParse(name);
      requireModelled(index != null || !name.matches("[\\s+].*"), "this array index");
      current =
          index != null && current.content() instanceof List
              ? findElement(current, index)
              : current.findMember(name);
    }
    return current;
  }

  /** A part of a json document keeps its original spaces, which values do not record. */
  private static @Nullable Object toText(@Nullable JsonValue value, Arguments call) {
    if (value == null || value.content() == null) {
      return null;
    }
    if (value.content() instanceof String text) {
      return text;
    }
    return value.isContainer() && !call.getType(0).equals(JSONB)
        ? UnknownValue.INSTANCE
        : JsonText.formatNormalized(value);
  }

  private static String getTypeName(JsonValue document) {
    return switch (document.content()) {
      case null -> "null";
      case List<?> _ -> "array";
      case Map<?, ?> _ -> "object";
      case String _ -> "string";
      case Boolean _ -> "boolean";
      default -> "number";
    };
  }

  private static Stream<String> getKeys(Arguments arguments) {
    return arguments.getElements(1).stream()
        .filter(Objects::nonNull)
        .map(key -> String.valueOf(CollatedText.unwrap(key)));
  }

  private static boolean hasKey(Arguments arguments, String key) {
    JsonValue document = getDocument(arguments);
    return document.findMember(key) != null
        || key.equals(document.content())
        || (document.content() instanceof List<?> elements && elements.contains(key));
  }

  /** Whether {@code container @> part}. Only at the top level does an array contain a scalar. */
  static boolean containsDocument(JsonValue container, JsonValue part, EvaluationContext context) {
    boolean wrapsScalar = container.content() instanceof List && !part.isContainer();
    return containsContent(
        container,
        wrapsScalar ? new JsonValue(Collections.singletonList(part.content())) : part,
        context);
  }

  private static boolean containsContent(
      JsonValue container, JsonValue part, EvaluationContext context) {
    context.consumeSteps(1);
    return getTypeName(container).equals(getTypeName(part))
        && switch (part.content()) {
          case List<?> _ ->
              part.getElements().stream()
                  .allMatch(element ->
                      container.getElements().stream()
                          .anyMatch(candidate -> containsContent(candidate, element, context)));
          case Map<?, ?> members ->
              members.entrySet().stream()
                  .allMatch(member -> {
                    JsonValue candidate = container.findMember(member.getKey().toString());
                    return candidate != null
                        && containsContent(candidate, new JsonValue(member.getValue()), context);
                  });
          case null, default -> context.compareForEquality(container, part) == 0;
        };
  }

  private static @Nullable Object toContent(Arguments arguments, int index) {
    return toContent(
        CollatedText.unwrap(arguments.getNullable(index)),
        arguments.getType(index),
        arguments.getContext());
  }

  private static @Nullable Object toContent(
      @Nullable Object value, Type type, EvaluationContext context) {
    context.consumeSteps(1);
    return switch (value) {
      case null -> null;
      case JsonValue json -> {
        // Charges for the shared subtree, whose text may double with each level of a query.
        context.consumeSteps(JsonText.formatCompact(json).length());
        yield json.content();
      }
      case Number number when type.isBoolean() -> Values.isTrue(number);
      case Number _ -> new BigDecimal(String.valueOf(context.cast(value, type, TEXT)));
      case String text when !(type instanceof Type.TextType textType && textType.padded()) -> text;
      case LocalDate date -> date.toString();
      case LocalDateTime _
          when type instanceof TimestampType timestamp && timestamp.zone() == Type.Zone.WITHOUT ->
          IsoText.format(value).replace(' ', 'T');
      case ArrayValue array when type instanceof ArrayType(Type elementType) -> {
        List<@Nullable Object> elements = new ArrayList<>();
        array.elements().forEach(element -> elements.add(toContent(element, elementType, context)));
        yield elements;
      }
      default -> throw new NotModelledException("a value of this type as JSON");
    };
  }

  private static Object buildArray(Arguments arguments) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int index = 0; index < arguments.size(); index++) {
      elements.add(toContent(arguments, index));
    }
    return new JsonValue(elements);
  }

  private static @Nullable Object aggregateElements(AggregateInput input) {
    List<@Nullable Object> elements = new ArrayList<>();
    input.rows().forEach(row -> elements.add(toContent(row, 0)));
    return elements.isEmpty() ? null : new JsonValue(elements);
  }

  /** Builds an object from {@code rows} of alternating names and values. */
  private static Object buildObject(List<Arguments> rows) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (Arguments row : rows) {
      requireModelled(row.size() % 2 == 0, "an odd number of names and values");
      for (int index = 0; index < row.size(); index += 2) {
        Object name = toContent(row, index);
        requireModelled(name instanceof String || row.get(index) instanceof Long, "this JSON name");
        requireModelled(
            !members.containsKey(String.valueOf(name)), "duplicate names in a JSON object");
        members.put(String.valueOf(name), toContent(row, index + 1));
      }
    }
    return new JsonValue(members);
  }

  private static List<@Nullable Object[]> listElements(Arguments arguments, boolean asText) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    if (!arguments.isNull(0)) {
      for (JsonValue element : getDocument(arguments).getElements()) {
        rows.add(new @Nullable Object[] {asText ? toText(element, arguments) : element});
      }
    }
    return rows;
  }

  private static List<@Nullable Object[]> listMembers(Arguments arguments, boolean asText) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    if (!arguments.isNull(0)) {
      JsonValue document = getDocument(arguments);
      for (String name : document.getNames(arguments.getType(0).equals(JSONB))) {
        JsonValue member = document.findMember(name);
        rows.add(new @Nullable Object[] {name, asText ? toText(member, arguments) : member});
      }
    }
    return rows;
  }
}
