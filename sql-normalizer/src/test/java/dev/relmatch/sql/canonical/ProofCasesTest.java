package dev.relmatch.sql.canonical;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.relmatch.sql.bind.Planner;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.print.SqlPrinter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Each case of proofs.sql is a line {@code -- [un]proved in DIALECT: title}, a gold, a prediction.
 */
class ProofCasesTest {

  @TestFactory
  Stream<DynamicTest> createProofTests() throws IOException {
    return Stream.of(
            Files.readString(RuleCase.FIXTURE_DIRECTORY.resolveSibling("proofs.sql"))
                .split("\\R\\R", -1))
        .map(section -> section.lines().toList())
        .map(lines ->
            dynamicTest(
                lines.get(0), () -> assertProofOutcome(lines.get(0), lines.get(1), lines.get(2))));
  }

  private static void assertProofOutcome(String heading, String goldSql, String predSql) {
    String[] headingTokens = heading.split("[ :]", -1);
    Planner planner = TestSchema.getPlanner(headingTokens[3]);
    Normalizer normalizer = new Normalizer(planner);
    Canonical gold = normalizer.normalize(planner.bind(goldSql));
    Canonical pred = normalizer.normalize(planner.bind(predSql));

    assertThat(normalizer.prove(gold, pred, false).isPresent())
        .as(() -> formatProofForm(gold, normalizer) + "\n" + formatProofForm(pred, normalizer))
        .isEqualTo(headingTokens[1].equals("proved"));
  }

  private static String formatProofForm(Canonical canonical, Normalizer normalizer) {
    Query query = normalizer.normalizeForProof(canonical.query(), canonical.original()).query();
    return SqlPrinter.toReadableSql(query).replace('\n', ' ');
  }
}
