package dev.relmatch.cli;

import static dev.relmatch.cli.Workspace.formatPair;
import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.cli.Workspace.CommandOutput;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatesTest {
  private static final String COUNT = "SELECT count(*) FROM person";
  private static final String EVAL = "eval ~/after.jsonl --metrics exact --out ~/run";

  private Workspace workspace;

  /**
   * Of four correct baseline pairs, one stays correct, one differs on NULLs, one becomes unknown
   * and one is removed.
   */
  @BeforeEach
  void writeSuites(@TempDir Path directory) {
    workspace = new Workspace(directory);
    workspace.writeFile("people.sql", Workspace.DDL);
    String unchangedPairs =
        formatPair("same", COUNT, COUNT) + formatPair("invalid-pred", COUNT, "");
    workspace.writeFile(
        "before.jsonl",
        unchangedPairs
            + formatPair("nulls", COUNT, COUNT)
            + formatPair("undecided", COUNT, COUNT)
            + formatPair("removed", COUNT, COUNT));
    workspace.writeFile(
        "after.jsonl",
        unchangedPairs
            + formatPair("nulls", COUNT, "SELECT count(name) FROM person")
            + formatPair(
                "undecided",
                COUNT + " AS p",
                COUNT.replace("count(*)", "length(zeroblob(count(*)))")));
    workspace.runCommand("eval ~/before.jsonl --metrics exact --out ~/base");
  }

  @Test
  void listsRegressionsAgainstBaseline() {
    CommandOutput output = workspace.runCommand(EVAL + " --baseline ~/base");
    assertThat(output.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(output.out())
        .containsSubsequence(
            "Gate failed: 2 pairs regressed from the baseline",
            "nulls",
            "different (nulls)",
            "undecided",
            "unknown",
            "lacks 1 pair")
        .doesNotContain("invalid-pred");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --baseline ~/base --accept unknown         | 1 | 1 pair regressed
          --baseline ~/base --accept unknown,nulls   | 0 | Gate passed
          --fail-under accuracy=0.25                 | 0 | accuracy is 0.250, at least 0.25
          --fail-under accuracy=26%                  | 1 | accuracy is 0.250, under 0.26
          --fail-under accuracy=0.5 --accept nulls   | 0 | accuracy is 0.500
          --fail-under exact=0.3                     | 1 | invalid-pred
          --fail-under relpm=0.5                     | 2 | this run has no 'relpm'
          --fail-under exact=90                      | 2 | a number from 0 to 1
          --fail-under exact=NaN                     | 2 | a number from 0 to 1
          --baseline ~/base --accept ordinary        | 2 | Cannot accept 'ordinary'
          --baseline ~/none                          | 2 | is not a run
          --baseline ~/base --field id=              | 1 | regressed
          """)
  void mapsGateResultToExitStatus(String options, int status, String message) {
    CommandOutput output = workspace.runCommand(EVAL + " " + options);
    assertThat(status == ExitStatus.BAD_INPUT ? output.err() : output.out()).contains(message);
    assertThat(output.status()).isEqualTo(status);
  }

  @Test
  void matchesPairsWithoutIdsByContent() {
    String names = "SELECT name FROM person";
    workspace.writeFile("old.jsonl", formatPair("", names, "") + formatPair("", COUNT, COUNT));
    workspace.writeFile("after.jsonl", formatPair("", COUNT, "") + formatPair("", names, names));
    workspace.runCommand("eval ~/old.jsonl --metrics exact --out ~/old");
    assertThat(workspace.runCommand(EVAL + " --baseline ~/old").out())
        .containsPattern("1 pair regressed from the baseline\\s+0 ")
        .doesNotContain("gold differs");
    assertThat(workspace.runCommand("diff ~/old ~/run").out())
        .contains("1 fixed, 1 broken", "Fixed: 1")
        .doesNotContain("gold differs");
  }

  @Test
  void reportsChangedGoldAndRejectsUnrelatedBaseline() {
    assertThat(workspace.runCommand(EVAL + " --baseline ~/base").out())
        .contains("The gold differs from the baseline's in 1 pair: undecided");
    workspace.writeFile("after.jsonl", formatPair("other", COUNT, COUNT));
    assertThat(workspace.runCommand(EVAL + " --overwrite --baseline ~/base").err())
        .contains("has none of these pairs");
  }

  @Test
  void failsOnTransitionFromUnknownToInvalid() {
    workspace.runCommand("eval ~/after.jsonl --metrics exact --out ~/old");
    workspace.writeFile("after.jsonl", formatPair("undecided", "SELECT random()", "SELECT x"));
    CommandOutput output = workspace.runCommand(EVAL + " --baseline ~/old");
    assertThat(output.out()).containsSubsequence("1 pair regressed", "undecided");
    assertThat(output.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(workspace.runCommand("diff ~/old ~/run").out())
        .contains("0 stayed wrong", "Fell from unknown to different or invalid: 1 pair");
  }

  @Test
  void rejectsBaselineEqualToOutputOrWithOtherCriterion() {
    assertThat(
            workspace
                .runCommand("eval ~/after.jsonl --baseline ~/base --out ~/base --overwrite")
                .err())
        .contains("the same run");
    assertThat(
            workspace
                .runCommand("eval ~/after.jsonl --baseline ~/base --out ~/run --metrics bird-ex")
                .err())
        .contains("Use the same --metrics");
  }

  @Test
  void loadsDefaultConfigWithCommandLinePrecedence() {
    workspace.writeFile(
        "relmatch.yaml",
        "metrics: [bleu]\nbaseline: base\naccept: [unknown, nulls]\nfail-under:\n  accuracy: 0.9\n");
    CommandOutput output = workspace.runCommand(EVAL);
    assertThat(output.err()).contains("Reading options from relmatch.yaml");
    assertThat(output.out()).contains("accuracy is 0.750, under 0.9", "Gate passed: no pair");
    assertThat(workspace.readResults("run").getFirst().scores()).containsOnlyKeys("exact");
    assertThat(workspace.runCommand(EVAL + " --fail-under accuracy=0.7").status()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          engine: jdbc:postgresql://localhost/x     | require an explicit --config
          db: jdbc:postgresql://localhost/x         | require an explicit --config
          db_root_path: [jdbc:mariadb://localhost]  | require an explicit --config
          llm-judge.endpoint: http://localhost/v1   | require an explicit --config
          metrics: [llm-judge]                      | require an explicit --config
          overwrite: true                           | require an explicit --config
          fail-under: {accuracy: }                  | 'fail-under.accuracy' has no value
          fail-under:                               | 'fail-under' has no value
          baseline:                                 | 'baseline' has no value
          budgte: 2                                 | 'budgte' is not an option
          budget: much                              | relmatch.yaml: Invalid value for option '--budget'
          budget: [                                 | not valid YAML
          """)
  void rejectsRestrictedOrInvalidOptionsInDefaultConfig(String line, String message) {
    workspace.writeFile("relmatch.yaml", line);
    CommandOutput output = workspace.runCommand("eval ~/after.jsonl --out ~/run");
    assertThat(output.err()).contains(message);
    assertThat(output.status()).isEqualTo(ExitStatus.BAD_INPUT);
  }

  @Test
  void acceptsRestrictedOptionsAndRelativePathsInExplicitConfig() {
    workspace.writeFile(
        "ci/options.yaml",
        "out: ../made\nschemas: ..\nmetrics: exact\nllm-judge:\n  models: small\n");
    assertThat(workspace.runCommand("eval ~/after.jsonl --config ~/ci/options.yaml").status())
        .isZero();
    assertThat(workspace.readFile("made/summary.json")).contains("\"llm-judge.models\": \"small\"");
    assertThat(
            workspace
                .runCommand(
                    "compare --schema ~/people.sql --config ~/ci/options.yaml", COUNT, COUNT)
                .out())
        .containsPattern("exact +1.000");
  }
}
