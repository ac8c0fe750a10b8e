package dev.relmatch.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Tests the sampling and slice limits that bound the report size of a large run. */
class ReportSizeLimitsTest {
  private static final Multiset<String> POPULATION =
      ImmutableMultiset.<String>builder()
          .addCopies("proved", 150_000)
          .addCopies("different", 49_993)
          .addCopies("invalid", 7)
          .build();

  @Test
  void includesSmallGroupsFullyAndSplitsRemainingQuota() {
    Multiset<String> sampled = drawSample(1007);
    assertThat(sampled.count("invalid")).isEqualTo(7);
    assertThat(sampled.count("different")).isEqualTo(500);
    assertThat(sampled.count("proved")).isEqualTo(500);
  }

  @Test
  void samplesAllItemsWithinLimit() {
    assertThat(drawSample(POPULATION.size()).entrySet()).isEqualTo(POPULATION.entrySet());
  }

  @Test
  void excludesConstantAndUniqueTagsFromSlices() {
    var totals = new SliceTotals<>(AtomicInteger::new);
    for (int i = 0; i < 3000; i++) {
      Map<String, List<String>> tags =
          Map.of(
              "same", List.of("x"),
              "serial", List.of("n" + i),
              "parity", List.of("p" + i % 2, "p" + i % 2),
              "customer", List.of("c" + i % 300));
      totals.registerPair(tags).forEach(AtomicInteger::incrementAndGet);
    }
    assertThat(totals.getDimensions(3000))
        .map(slices ->
            List.of(
                slices.name(),
                slices.values().size(),
                slices.values().get(slices.values().firstKey()).get(),
                slices.truncated()))
        .containsExactlyInAnyOrder(
            List.of("parity", 2, 1500, false), List.of("customer", 200, 10, true));
  }

  private static Multiset<String> drawSample(int maxSampleSize) {
    var sampler = new StratifiedSampler<>(POPULATION, maxSampleSize);
    Multiset<String> sampled = HashMultiset.create();
    POPULATION.stream().filter(sampler::selectNext).forEach(sampled::add);
    return sampled;
  }
}
