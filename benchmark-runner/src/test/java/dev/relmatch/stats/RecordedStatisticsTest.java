package dev.relmatch.stats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.io.Resources;
import dev.relmatch.suite.JsonTree;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Compares intervals and tests with those of R's survey and pROC packages; see {@code record.R}.
 */
class RecordedStatisticsTest {
  static Stream<JsonNode> readCases() throws IOException {
    return Resources.readLines(
            Resources.getResource(RecordedStatisticsTest.class, "recorded.jsonl"), UTF_8)
        .stream()
        .map(JsonTree::read);
  }

  @ParameterizedTest(name = "case {index}")
  @MethodSource("readCases")
  void agreesWithR(JsonNode expected) {
    var proportion = new ClusteredMean();
    var pairedTest = new PairedTest();
    var aucTest = new AucTest();
    for (int i = 0; i < expected.get("cluster").size(); i++) {
      long cluster = expected.get("cluster").get(i).asLong();
      double first = expected.get("first").get(i).asDouble();
      double second = expected.path("second").path(i).asDouble(0);
      proportion.add(cluster, first);
      pairedTest.add(cluster, first, second);
      aucTest.add(cluster, expected.path("label").path(i).asInt(0) == 1, first, second);
    }
    switch (expected.get("kind").asString()) {
      case "proportion" -> assertInterval(proportion.computeProportionInterval(), expected);
      case "paired" ->
          assertTest(pairedTest.computeChangeInterval(), pairedTest.computePValue(), expected);
      default -> {
        AucTest.AucDifference difference = aucTest.computeDifference().orElseThrow();
        assertTest(difference.interval(), difference.pValue(), expected);
      }
    }
  }

  private static void assertTest(Interval interval, double pValue, JsonNode expected) {
    assertInterval(interval, expected);
    assertThat(pValue).isCloseTo(expected.get("p").asDouble(), within(1e-9));
  }

  private static void assertInterval(Interval interval, JsonNode expected) {
    assertThat(interval.low()).isCloseTo(expected.get("interval").get(0).asDouble(), within(1e-9));
    assertThat(interval.high()).isCloseTo(expected.get("interval").get(1).asDouble(), within(1e-9));
  }
}
