package dev.relmatch.input;

import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.SuitePair;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A gold file whose predictions an agent will supply; see {@link GoldAndPredictions}. */
public record GoldsFile(Path gold, @Nullable Path metadataFile, PairFields fields)
    implements Input {
  @Override
  public void read(Problems problems, Consumer<SuitePair> action) {
    try (EntryReader golds = EntryReader.openGolds(gold, fields, problems);
        var joiner = new PairJoiner(gold, gold, metadataFile, problems, action)) {
      for (InputEntry entry = golds.next(); entry != null; entry = golds.next()) {
        if (!entry.blank()) {
          joiner.joinPair(entry, null);
        }
      }
      joiner.validateEndOfInput();
    }
  }
}
