package dev.relmatch.cli;

import dev.relmatch.suite.AcceptancePolicy;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --accept} option: result kinds that count as correct besides proved equivalence. */
public final class AcceptOption {
  @Option(
      names = "--accept",
      split = ",",
      paramLabel = "KIND",
      description =
          "Also count as right: unknown with evidence, or the relaxations duplicates, ties, nulls, empty,"
              + " extra_columns, rounding, format, order, approximate, row_limit; presentation is the last six.")
  private List<String> acceptedKinds = new ArrayList<>();

  public AcceptancePolicy toAcceptance() {
    return AcceptancePolicy.of(acceptedKinds);
  }
}
