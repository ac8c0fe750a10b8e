package dev.relmatch.exec.witness.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.value.ArrayValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StructuredValuesTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(
      strings = {"^[0-9]{8}$", "^[^@ ]+@[a-z]+\\.(com|org)$", "(?:\\d{3}-){2}\\w*", "[A-F]{2,4}x?"})
  void generatesTextThatMatchesARegularExpression(String pattern) {
    for (int sample = 0; sample < 50; sample++) {
      assertThat(RegexSampler.generateMatch(pattern, random)).matches(pattern);
    }
  }

  @Test
  void boundsTheTextForAnyPattern() {
    assertThat(RegexSampler.generateMatch("(((a{999}){999}){999}){999}", random))
        .hasSizeLessThan(2_000);
    for (int sample = 0; sample < 5_000; sample++) {
      StringBuilder pattern = new StringBuilder();
      random.ints(8, 0, 16).forEach(index -> pattern.append("a1\\[]^-(){}|*?:,".charAt(index)));
      assertThat(RegexSampler.generateMatch(pattern.toString(), random)).hasSizeLessThan(2_000);
    }
  }

  @Test
  void mergesPathsIntoOneDocument() {
    String document =
        JsonPath.buildDocument(
            Map.of(
                new JsonPath(List.of("device", "os")), "ios",
                new JsonPath(List.of("device", "version")), 3L,
                new JsonPath(List.of("tags", "1")), "vip"));

    assertThat(document)
        .isEqualTo("{\"device\": {\"os\": \"ios\", \"version\": 3}, \"tags\": [0, \"vip\"]}");
  }

  @Test
  void putsTheConstantsOfAQueryIntoArrays() {
    NestedValues arrays =
        new NestedValues(
            new Type.ArrayType(Type.TEXT), _ -> ColumnDomain.of(ColumnDomain.Kind.TEXT));
    List<Object> values = new ArrayList<>();
    for (int sample = 0; sample < 50; sample++) {
      values.add(arrays.pickValue(List.of("vip"), 3, random));
    }

    assertThat(values).contains(new ArrayValue(List.of("vip")), new ArrayValue(List.of()));
  }
}
