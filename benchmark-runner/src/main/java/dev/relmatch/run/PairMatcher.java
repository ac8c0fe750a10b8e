package dev.relmatch.run;

import com.google.common.base.CharMatcher;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.relmatch.suite.SuitePair;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Matches the pairs of a run with those of its baseline. An id that is only the pair's position
 * changes when a suite is reordered, so such pairs are matched by content.
 */
public final class PairMatcher {
  private record Fingerprint(String id, long dbIdHash, long questionHash, long goldHash) {}

  private static final long EMPTY_HASH = hashTexts(List.of(""));
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  /** The keys for pairs with positional ids, in order of precedence. A null key matches nothing. */
  private static final List<Function<Fingerprint, @Nullable Object>> CONTENT_KEYS =
      List.of(
          pair -> List.of(pair.dbIdHash, pair.questionHash, pair.goldHash),
          pair ->
              pair.questionHash == EMPTY_HASH ? null : List.of(pair.dbIdHash, pair.questionHash),
          pair -> List.of(pair.dbIdHash, pair.goldHash),
          pair -> List.of(pair.dbIdHash, pair.questionHash, pair.id));

  private final Map<String, Fingerprint> fingerprintsById = new LinkedHashMap<>();
  private boolean hasExplicitNumericId;

  /** Adds the next pair of this matcher's run. */
  public void addPair(SuitePair pair) {
    hasExplicitNumericId |=
        DIGITS.matchesAllOf(pair.id())
            && !pair.id().equals(Integer.toString(fingerprintsById.size()));
    fingerprintsById.put(
        pair.id(),
        new Fingerprint(
            pair.id(),
            hashTexts(List.of(Objects.requireNonNullElse(pair.dbId(), ""))),
            hashTexts(List.of(pair.question())),
            hashTexts(pair.golds())));
  }

  /**
   * Maps the id of each pair that has a counterpart in {@code baseline} to the counterpart's id.
   */
  public BiMap<String, String> matchPairs(PairMatcher baseline) {
    BiMap<String, String> baselineIds = HashBiMap.create();
    for (String id : fingerprintsById.keySet()) {
      if (baseline.fingerprintsById.containsKey(id)
          && !(isPositional(id) && baseline.isPositional(id))) {
        baselineIds.put(id, id);
      }
    }
    CONTENT_KEYS.forEach(keyFunction -> matchByKey(baseline, keyFunction, baselineIds));
    return baselineIds;
  }

  /**
   * Whether the pair {@code id} has other golds than the pair {@code baselineId} of the baseline.
   */
  public boolean hasChangedGold(String id, PairMatcher baseline, String baselineId) {
    return getFingerprint(id).goldHash != baseline.getFingerprint(baselineId).goldHash;
  }

  /** Hashes {@code texts}, ignoring surrounding whitespace and the style of line endings. */
  public static long hashTexts(List<String> texts) {
    Hasher hasher = Hashing.farmHashFingerprint64().newHasher();
    for (String text : texts) {
      hasher.putUnencodedChars(text.strip().replace("\r\n", "\n")).putChar('\0');
    }
    return hasher.hash().asLong();
  }

  /** Matches unmatched pairs with equal keys, in input order, if either id is positional. */
  private void matchByKey(
      PairMatcher baseline,
      Function<Fingerprint, @Nullable Object> keyFunction,
      BiMap<String, String> baselineIds) {
    Map<Object, Deque<String>> unmatchedIds = new HashMap<>();
    for (Fingerprint pair : baseline.fingerprintsById.values()) {
      Object key = baselineIds.containsValue(pair.id) ? null : keyFunction.apply(pair);
      if (key != null) {
        unmatchedIds.computeIfAbsent(key, _ -> new ArrayDeque<>(1)).add(pair.id);
      }
    }
    for (Fingerprint pair : fingerprintsById.values()) {
      Deque<String> candidates =
          baselineIds.containsKey(pair.id) ? null : unmatchedIds.get(keyFunction.apply(pair));
      if (candidates != null
          && !candidates.isEmpty()
          && (isPositional(pair.id) || baseline.isPositional(candidates.getFirst()))) {
        baselineIds.put(pair.id, candidates.removeFirst());
      }
    }
  }

  private boolean isPositional(String id) {
    return !hasExplicitNumericId && DIGITS.matchesAllOf(id);
  }

  private Fingerprint getFingerprint(String id) {
    return Objects.requireNonNull(fingerprintsById.get(id), id);
  }
}
