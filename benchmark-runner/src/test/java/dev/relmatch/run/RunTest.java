package dev.relmatch.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.stats.Interval;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Users commit runs as baselines, so the {@code version-1} fixture must remain as relmatch 0.1.0
 * wrote it.
 */
class RunTest {
  @TempDir Path directory;

  @BeforeEach
  void copyStoredRun() throws IOException {
    for (String name :
        List.of(
            Run.MANIFEST_FILE,
            Run.PAIRS_FILE,
            Run.SCHEMAS_FILE,
            Run.RESULTS_FILE,
            Run.SUMMARY_FILE)) {
      try (var stored = RunTest.class.getResourceAsStream("version-1/" + name)) {
        Files.copy(stored, directory.resolve(name));
      }
    }
  }

  @Test
  void readsFormatVersionOne() {
    Run run = Run.open(directory);
    List<String> actual = new ArrayList<>();
    run.forEach((pair, result) -> {
      actual.add(
          pair.id() + " " + pair.label() + " " + result.verdict() + " " + result.differsOn());
      assertThat(run.getDdl(pair)).contains("CREATE TABLE person");
    });
    assertThat(actual)
        .containsExactly(
            "alias true EQUIVALENT null",
            "boundary false DIFFERENT ORDINARY",
            "count true DIFFERENT NULLS",
            "typo false INVALID_PRED null");
    assertThat(run.getSummary().getTotal().computeAccuracy()).isEqualTo(new Interval(0.25, 0.25));
    assertThat(run.getSummary().getContradictions()).hasSize(1);
  }

  @Test
  void ignoresUnknownFieldsAndCarriageReturns() throws IOException {
    editFile(Run.RESULTS_FILE, text -> text.replace("}\n", ",\"later\":[1]}\r\n"));
    assertThat(Run.open(directory).getSummary().getTotal().getPairCount()).isEqualTo(4);
  }

  @Test
  void rejectsNewerFormatVersion() throws IOException {
    editFile(
        Run.MANIFEST_FILE, text -> text.replace("\"format_version\": 1", "\"format_version\": 2"));
    assertThatThrownBy(() -> Run.open(directory)).hasMessageContaining("from a newer relmatch");
  }

  @Test
  void rejectsUnfinishedRun() throws IOException {
    Files.delete(directory.resolve(Run.SUMMARY_FILE));
    assertThatThrownBy(() -> Run.open(directory)).hasMessageContaining("is unfinished");
  }

  @Test
  void reportsLineNumberOfCorruptResult() throws IOException {
    editFile(Run.RESULTS_FILE, text -> text.replaceFirst("(?m)^.*\"boundary\",.*\n", ""));
    assertThatThrownBy(() -> Run.open(directory).getSummary())
        .hasMessageContaining("results.jsonl:2: expected the result of 'boundary'");
  }

  private void editFile(String name, UnaryOperator<String> transform) throws IOException {
    Files.writeString(
        directory.resolve(name), transform.apply(Files.readString(directory.resolve(name))));
  }
}
