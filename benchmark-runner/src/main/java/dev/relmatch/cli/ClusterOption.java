package dev.relmatch.cli;

import dev.relmatch.summary.ClusterField;
import picocli.CommandLine.Option;

/** The {@code --cluster-by} option. */
final class ClusterOption {
  @Option(
      names = "--cluster-by",
      paramLabel = "FIELD",
      description = "Pairs that share it are not independent: gold (default), db_id, id or a tag.")
  private String fieldName = ClusterField.GOLD.name();

  ClusterField getField() {
    return new ClusterField(fieldName);
  }
}
