package dev.relmatch.input;

import com.google.common.base.CharMatcher;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.SuitePair;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Assigns each prediction without an id the position of the gold that has its question. */
final class QuestionPairing {
  private static final String HINT =
      "Give both files ids, or ignore the questions with --field question=";

  private static final CharMatcher IGNORED_CHARACTERS =
      CharMatcher.whitespace().or(CharMatcher.anyOf("?.\"'‘’“”"));

  private QuestionPairing() {}

  /** Ignores case, spaces, quotes and final punctuation. An absent question matches any. */
  static boolean isSameQuestion(@Nullable SuitePair gold, @Nullable SuitePair prediction) {
    String goldQuestion = normalizeQuestion(gold);
    String predictionQuestion = normalizeQuestion(prediction);
    return goldQuestion.isEmpty()
        || predictionQuestion.isEmpty()
        || goldQuestion.equals(predictionQuestion);
  }

  /** Returns the predictions that match exactly one gold, each with that gold's position as id. */
  static List<InputEntry> assignPositions(
      List<InputEntry> golds, List<InputEntry> predictions, Path file, Problems problems) {
    List<InputEntry> assigned = new ArrayList<>();
    boolean goldsHaveQuestions = golds.stream().anyMatch(InputEntry::hasQuestion);
    if (golds.size() == predictions.size()
        && IntStream.range(0, golds.size())
            .allMatch(i -> !goldsHaveQuestions || isCompatible(golds.get(i), predictions.get(i)))) {
      for (InputEntry prediction : predictions) {
        assigned.add(prediction.map(pair -> pair.withId(Integer.toString(assigned.size()))));
      }
      return assigned;
    }
    ListMultimap<String, Integer> positionsByQuestion = LinkedListMultimap.create();
    for (int i = 0; i < golds.size(); i++) {
      positionsByQuestion.put(normalizeQuestion(golds.get(i).partialPair()), i);
    }
    if (!goldsHaveQuestions) {
      problems.add(
          file.toString(),
          "it has %s predictions for %s golds. Each gold needs one prediction"
              .formatted(predictions.size(), golds.size()));
      return assigned;
    }
    for (InputEntry prediction : predictions) {
      List<Integer> unassigned =
          positionsByQuestion.get(normalizeQuestion(prediction.partialPair()));
      List<Integer> candidates =
          unassigned.stream().filter(i -> isCompatible(golds.get(i), prediction)).toList();
      long distinctCount =
          candidates.stream()
              .map(i -> golds.get(i).partialPair())
              .filter(Objects::nonNull)
              .map(gold -> List.of(gold.golds(), String.valueOf(gold.dbId())))
              .distinct()
              .count();
      if (distinctCount == 1) {
        Integer position = candidates.getFirst();
        unassigned.remove(/* element */ position);
        assigned.add(prediction.map(pair -> pair.withId(position.toString())));
      } else if (prediction.partialPair() != null) {
        problems.add(
            file,
            prediction.line(),
            (distinctCount == 0
                    ? "the prediction's question matches no remaining gold. "
                    : "the files differ in order, and the question matches several golds. ")
                + HINT);
      }
    }
    return assigned;
  }

  private static boolean isCompatible(InputEntry gold, InputEntry prediction) {
    return isSameQuestion(gold.partialPair(), prediction.partialPair())
        && PairJoiner.isSameDatabase(gold.partialPair(), prediction.partialPair());
  }

  private static String normalizeQuestion(@Nullable SuitePair pair) {
    return pair == null
        ? ""
        : IGNORED_CHARACTERS.removeFrom(pair.question()).toLowerCase(Locale.ROOT);
  }
}
