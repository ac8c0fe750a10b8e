package dev.relmatch.metric.text;

import com.google.common.base.Ascii;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;
import dev.relmatch.sql.syntax.Token;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Base of token-level metrics. Whitespace, comments, trailing semicolons and the case of unquoted
 * words are ignored; quoted text is compared verbatim.
 */
abstract class TextMetric implements Metric {
  @Override
  public final Score score(Comparison comparison) {
    Map<String, Integer> vocabulary = new HashMap<>();
    int[] gold = encodeTokens(comparison.gold().tokens(), vocabulary);
    int[] pred = encodeTokens(comparison.pred().tokens(), vocabulary);
    if (gold.length == 0 || pred.length == 0) {
      return Score.of(0);
    }
    return Arrays.equals(gold, pred) ? Score.of(1) : scoreUnequal(gold, pred, vocabulary.size());
  }

  /** Scores two unequal, non-empty sequences of token ids below {@code vocabularySize}. */
  abstract Score scoreUnequal(int[] gold, int[] pred, int vocabularySize);

  private static int[] encodeTokens(List<Token> tokens, Map<String, Integer> vocabulary) {
    int length = tokens.size();
    while (length > 0 && tokens.get(length - 1).is(";")) {
      length--;
    }
    int[] tokenIds = new int[length];
    for (int index = 0; index < length; index++) {
      Token token = tokens.get(index);
      String term =
          token.kind() == Token.Kind.WORD ? Ascii.toLowerCase(token.text()) : token.text();
      Integer existingId = vocabulary.putIfAbsent(term, vocabulary.size());
      tokenIds[index] = existingId == null ? vocabulary.size() - 1 : existingId;
    }
    return tokenIds;
  }
}
