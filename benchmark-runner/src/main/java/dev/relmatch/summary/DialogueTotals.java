package dev.relmatch.summary;

import com.google.common.base.Strings;
import dev.relmatch.suite.SuitePair;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Accuracy by turn and by dialogue. Turns belong together by a tag such as {@code dialogue_id}, or
 * else by their database and the first question of their {@code history}.
 */
public final class DialogueTotals {
  private static final List<String> ID_TAGS =
      List.of(
          "dialogue_id",
          "dialog_id",
          "conversation_id",
          "interaction_id",
          "dialogue",
          "conversation");
  private static final List<String> QUESTION_KEYS =
      List.of("question", "utterance", "user", "content");

  private static final class Dialogue {
    final BitSet turns = new BitSet();
    boolean correct = true;
  }

  private final List<Dialogue> dialogues = new ArrayList<>();
  private final Map<List<String>, Dialogue> latestDialogues = new HashMap<>();
  private final SortedMap<Integer, DoubleSummaryStatistics> correctnessByTurn = new TreeMap<>();

  static @Nullable String findDialogueId(SuitePair pair) {
    for (String tag : ID_TAGS) {
      if (pair.tags().containsKey(tag)) {
        return String.join("\0", pair.tags().get(tag));
      }
    }
    return null;
  }

  void add(SuitePair pair, boolean correct) {
    List<JsonNode> userTurns =
        pair.trace().getHistory().stream()
            .filter(turn -> turn.path("role").asString("user").matches("user|human"))
            .toList();
    String id = findDialogueId(pair);
    List<String> key =
        id != null
            ? List.of(id)
            : List.of(
                Strings.nullToEmpty(pair.dbId()),
                (userTurns.isEmpty() ? pair.question() : getQuestion(userTurns.getFirst()))
                    .strip());
    int turn = userTurns.size() + 1;
    Dialogue dialogue = latestDialogues.get(key);
    if (dialogue == null || (id == null && dialogue.turns.get(turn))) {
      dialogue = new Dialogue();
      dialogues.add(dialogue);
      latestDialogues.put(key, dialogue);
    }
    // The turns of a dialogue with an id and no history are numbered in input order.
    turn = dialogue.turns.nextClearBit(turn);
    dialogue.turns.set(turn);
    dialogue.correct &= correct;
    correctnessByTurn
        .computeIfAbsent(turn, _ -> new DoubleSummaryStatistics())
        .accept(correct ? 1 : 0);
  }

  /** Whether every pair is a first turn. */
  public boolean isEmpty() {
    return correctnessByTurn.tailMap(2).isEmpty();
  }

  /** Returns the count and the accuracy of the pairs by turn, from 1. */
  public SortedMap<Integer, DoubleSummaryStatistics> getCorrectnessByTurn() {
    return Collections.unmodifiableSortedMap(correctnessByTurn);
  }

  /** Returns the count and the accuracy of dialogues, which are correct if every turn is. */
  public DoubleSummaryStatistics computeDialogueCorrectness() {
    return dialogues.stream().mapToDouble(dialogue -> dialogue.correct ? 1 : 0).summaryStatistics();
  }

  private static String getQuestion(JsonNode turn) {
    JsonNode question =
        QUESTION_KEYS.stream()
            .filter(turn::has)
            .findFirst()
            .map(turn::get)
            .orElse(turn.isArray() ? turn.path(0) : turn);
    return question.isString() ? question.stringValue() : question.toString();
  }
}
