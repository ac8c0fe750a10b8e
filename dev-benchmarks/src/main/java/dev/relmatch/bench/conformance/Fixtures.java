package dev.relmatch.bench.conformance;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.relmatch.bench.reference.ValueNotation;
import dev.relmatch.suite.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A dialect's domains and tables: {@code shared/fixtures.txt}, overridden by the dialect's own. */
public final class Fixtures {
  private static final String FILE_NAME = "fixtures.txt";
  private static final int MAX_EXHAUSTIVE_ROWS = 30;
  private static final int RANDOM_ROW_COUNT = 10;

  /** A table's CREATE statement and rows. */
  record FixtureTable(String name, String ddl, List<List<@Nullable Object>> rows) {}

  /** By kind and name, such as {@code type $int}. */
  private final Map<String, String> definitions = new LinkedHashMap<>();

  Fixtures(Path dialectDirectory) throws IOException {
    for (Path directory : List.of(dialectDirectory.resolveSibling("shared"), dialectDirectory)) {
      for (String line : Files.readAllLines(directory.resolve(FILE_NAME))) {
        if (!line.isBlank() && !line.startsWith("#")) {
          ConformanceCase entry = ConformanceCase.parse(line);
          definitions.put(entry.source(), entry.recording());
        }
      }
    }
  }

  private String getDefinition(String key) {
    String definition = definitions.get(key);
    if (definition == null) {
      throw new InputException(FILE_NAME + " has no line '" + key + " => ...'");
    }
    return definition;
  }

  /** Replaces each placeholder in {@code ddl} with its domain's column type. */
  public String expandTypes(String ddl) {
    return ConformanceCase.PLACEHOLDER
        .matcher(ddl)
        .replaceAll(match ->
            match.group(1) == null
                ? "$0"
                : Matcher.quoteReplacement(getDefinition("type " + match.group())));
  }

  /** Returns the values of {@code domain}. The first is a typical one. */
  public List<@Nullable Object> getValues(String domain) {
    return ValueNotation.parseRow(getDefinition("values $" + domain));
  }

  List<FixtureTable> getTables() {
    List<FixtureTable> tables = new ArrayList<>();
    definitions.forEach((key, ddl) -> {
      if (key.startsWith("table ")) {
        String name = key.substring("table ".length());
        List<List<@Nullable Object>> rows =
            ValueNotation.splitAt(getDefinition("rows " + name), ";").stream()
                .map(ValueNotation::parseRow)
                .toList();
        tables.add(new FixtureTable(name, expandTypes(ddl), rows));
      }
    });
    return tables;
  }

  /** Returns a table with the column {@code id}, from 0, and one column for each placeholder. */
  FixtureTable createArgumentTable(ConformanceCase testCase) {
    List<String> domains = testCase.getDomains();
    String columns =
        IntStream.range(0, domains.size())
            .mapToObj(index -> ", p" + (index + 1) + " $" + domains.get(index))
            .collect(joining());
    List<List<@Nullable Object>> values = domains.stream().map(this::getValues).toList();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<Integer> indexes : selectCombinations(Lists.transform(values, List::size))) {
      List<@Nullable Object> row = new ArrayList<>();
      row.add((long) rows.size());
      for (int column = 0; column < indexes.size(); column++) {
        row.add(values.get(column).get(indexes.get(column)));
      }
      rows.add(row);
    }
    String name = testCase.getArgumentTable();
    return new FixtureTable(
        name, expandTypes("CREATE TABLE " + name + " (id $id" + columns + ")"), rows);
  }

  /**
   * Returns every combination of indexes below {@code sizes} if there are few. Otherwise returns
   * each index of each domain beside the other domains' first, and some random combinations.
   */
  private static List<List<Integer>> selectCombinations(List<Integer> sizes) {
    if (sizes.stream().mapToDouble(size -> size).reduce(1, (a, b) -> a * b)
        <= MAX_EXHAUSTIVE_ROWS) {
      return Lists.cartesianProduct(
          sizes.stream().map(size -> IntStream.range(0, size).boxed().toList()).toList());
    }
    Set<List<Integer>> combinations = new LinkedHashSet<>();
    for (int column = 0; column < sizes.size(); column++) {
      for (int index = 0; index < sizes.get(column); index++) {
        List<Integer> combination = new ArrayList<>(Lists.transform(sizes, _ -> 0));
        combination.set(column, index);
        combinations.add(combination);
      }
    }
    Random random = new Random(0);
    for (int count = 0; count < RANDOM_ROW_COUNT; count++) {
      combinations.add(sizes.stream().map(random::nextInt).toList());
    }
    return List.copyOf(combinations);
  }
}
