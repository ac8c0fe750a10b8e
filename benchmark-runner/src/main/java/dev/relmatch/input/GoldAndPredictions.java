package dev.relmatch.input;

import dev.relmatch.suite.InputException;
import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.SuitePair;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Separate gold and prediction files, as in Spider and BIRD. Predictions with keys are joined by
 * key, those with questions by question, and others by position.
 *
 * @param metadataFile records in the golds' order, or with the ids of a gold directory, that add
 *     questions and tags, such as BIRD's difficulty
 * @param warnings receives non-fatal warnings
 */
public record GoldAndPredictions(
    Path gold, Path pred, @Nullable Path metadataFile, PairFields fields, Consumer<String> warnings)
    implements Input {

  @Override
  public void read(Problems problems, Consumer<SuitePair> action) {
    try (EntryReader golds = EntryReader.openGolds(gold, fields, problems);
        EntryReader predictions = EntryReader.openPredictions(pred, fields, problems);
        var joiner = new PairJoiner(gold, pred, metadataFile, problems, action)) {
      InputEntry firstPrediction = predictions.next();
      if (Files.isDirectory(gold) && firstPrediction != null && firstPrediction.getId().isEmpty()) {
        throw new InputException(
            pred + ": the predictions need ids, since the files in " + gold + " have no order");
      } else if (firstPrediction != null
          && (!firstPrediction.getId().isEmpty()
              || (firstPrediction.hasQuestion() && !golds.isLineBased()))) {
        new KeyPairing(golds, predictions, fields, problems)
            .joinPairs(firstPrediction, joiner, warnings);
      } else {
        new OrderPairing(golds, predictions, problems).joinPairs(firstPrediction, joiner);
      }
      joiner.validateEndOfInput();
    }
  }
}
