package dev.relmatch.input;

import dev.relmatch.suite.PairFields;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.SuitePair;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Joins predictions with golds by key, in any order. A key is a gold's id or, as in BIRD's
 * mini-dev, its position; the interpretation with fewer key and db_id mismatches is used.
 * Predictions without a key get one from {@link QuestionPairing}.
 */
final class KeyPairing {
  private final EntryReader golds;
  private final EntryReader predictions;
  private final PairFields fields;
  private final Problems problems;
  private final List<InputEntry> goldList = new ArrayList<>();
  private final Map<String, InputEntry> predictionsByKey = new LinkedHashMap<>();

  KeyPairing(EntryReader golds, EntryReader predictions, PairFields fields, Problems problems) {
    this.fields = fields;
    this.golds = golds;
    this.predictions = predictions;
    this.problems = problems;
  }

  void joinPairs(InputEntry firstPrediction, PairJoiner joiner, Consumer<String> warnings) {
    List<InputEntry> predictionList = new ArrayList<>();
    for (InputEntry entry = firstPrediction; entry != null; entry = predictions.next()) {
      predictionList.add(entry);
    }
    for (InputEntry gold = golds.next(); gold != null; gold = golds.next()) {
      if (!gold.blank()) {
        goldList.add(gold);
      }
    }
    if (areKeysQuestions(predictionList)) {
      predictionList.replaceAll(entry ->
          entry.map(pair ->
              pair.withQuestion(fields.ignoresQuestions() ? "" : pair.id(), pair.evidence())
                  .withId("")));
    }
    List<String> keys;
    if (predictionList.getFirst().getId().isEmpty()) {
      QuestionPairing.assignPositions(goldList, predictionList, predictions.getFile(), problems)
          .forEach(this::indexPrediction);
      keys = listPositions();
    } else {
      predictionList.forEach(this::indexPrediction);
      keys = selectGoldKeys();
    }
    Set<String> goldKeySet = new HashSet<>(keys);
    List<String> missingKeys = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      joiner.joinPair(goldList.get(i), predictionsByKey.get(keys.get(i)));
      if (!predictionsByKey.containsKey(keys.get(i))) {
        missingKeys.add(keys.get(i));
      }
    }
    predictionsByKey.forEach((key, entry) -> {
      if (!goldKeySet.contains(key) && !golds.hasFailed()) {
        problems.add(
            predictions.getFile() + ":" + entry.line() + " (key " + key + ")",
            "the key matches none of the " + keys.size() + " golds in " + golds.getFile());
      }
    });
    if (!missingKeys.isEmpty() && problems.isEmpty()) {
      warnings.accept(
          "%s has no prediction for %s of the %s golds, first for key %s. Each counts as invalid_pred"
              .formatted(
                  predictions.getFile(), missingKeys.size(), keys.size(), missingKeys.getFirst()));
    }
  }

  /** Whether the keys are sentences, as in {@code [question, SQL]}, and none is a gold's id. */
  private boolean areKeysQuestions(List<InputEntry> predictionList) {
    Set<String> goldIds = goldList.stream().map(InputEntry::getId).collect(Collectors.toSet());
    return predictionList.stream().anyMatch(entry -> entry.getId().matches("(?s).*[ ?？。].*"))
        && predictionList.stream()
            .noneMatch(entry -> entry.hasQuestion() || goldIds.contains(entry.getId()))
        && goldList.stream()
            .allMatch(
                gold -> gold.hasQuestion() || gold.getId().isEmpty() || fields.ignoresQuestions());
  }

  private List<String> listPositions() {
    return IntStream.range(0, goldList.size()).mapToObj(Integer::toString).toList();
  }

  private void indexPrediction(InputEntry entry) {
    SuitePair partialPair = entry.partialPair();
    if (partialPair != null && partialPair.id().isEmpty()) {
      problems.add(
          predictions.getFile(), entry.line(), "no id, though the first prediction has one");
    } else if (partialPair != null
        && predictionsByKey.putIfAbsent(partialPair.id(), entry) != null) {
      problems.add(predictions.getFile(), entry.line(), "duplicate id '" + partialPair.id() + "'");
    }
  }

  private List<String> selectGoldKeys() {
    List<String> ids = new ArrayList<>();
    List<String> positions = listPositions();
    for (InputEntry gold : goldList) {
      ids.add(gold.getId().isEmpty() ? positions.get(ids.size()) : gold.getId());
    }
    if (ids.equals(positions)) {
      return ids;
    }
    int idMismatchCount = countMismatches(ids);
    int positionMismatchCount = countMismatches(positions);
    if (idMismatchCount == 0 && positionMismatchCount == 0) {
      problems.add(
          predictions.getFile().toString(),
          "its keys could be the golds' ids or their positions, which differ."
              + " Sort the golds by id, or pair by position with --field id=");
    }
    return idMismatchCount <= positionMismatchCount ? ids : positions;
  }

  /**
   * Counts the predictions that, under {@code keys}, match no gold or a gold with another db_id.
   */
  private int countMismatches(List<String> keys) {
    Set<String> matchedKeys = new HashSet<>();
    for (int i = 0; i < keys.size(); i++) {
      InputEntry prediction = predictionsByKey.get(keys.get(i));
      if (prediction != null
          && PairJoiner.isSameDatabase(goldList.get(i).partialPair(), prediction.partialPair())) {
        matchedKeys.add(keys.get(i));
      }
    }
    return predictionsByKey.size() - matchedKeys.size();
  }
}
