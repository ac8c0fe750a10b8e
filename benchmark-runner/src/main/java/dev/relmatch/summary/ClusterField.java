package dev.relmatch.summary;

import com.google.common.base.Strings;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.suite.SuitePair;
import java.util.List;
import java.util.stream.Stream;

/**
 * The field whose value assigns a pair to a cluster. Statistics treat only the pairs of different
 * clusters as independent.
 *
 * @param name {@code gold}, {@code id}, {@code db_id}, {@code question}, or a dimension of {@link
 *     Slices}
 */
public record ClusterField(String name) {
  public static final ClusterField GOLD = new ClusterField("gold");

  /**
   * Returns the hash of the pair's cluster. A pair that lacks the field is a cluster of its own.
   */
  public long computeCluster(SuitePair pair, Result result) {
    List<String> values = getValues(pair, result);
    Hasher hasher = Hashing.farmHashFingerprint64().newHasher().putBoolean(values.isEmpty());
    for (String value : values.isEmpty() ? List.of(pair.id()) : values) {
      hasher.putUnencodedChars(value.strip()).putChar('\0');
    }
    return hasher.hash().asLong();
  }

  /** Whether the pair has the field. */
  public boolean isPresent(SuitePair pair, Result result) {
    return equals(GOLD) || !getValues(pair, result).isEmpty();
  }

  private List<String> getValues(SuitePair pair, Result result) {
    return switch (name) {
      case "gold" ->
          pair.golds().equals(List.of(Pair.UNANSWERABLE))
              ? List.of()
              : List.of(Strings.nullToEmpty(pair.dbId()), String.join("\0", pair.golds()));
      case "id" -> List.of(pair.id());
      case "db_id" -> Stream.ofNullable(pair.dbId()).toList();
      case "dialect" -> Stream.ofNullable(pair.dialect()).toList();
      case "schema" ->
          Stream.ofNullable(pair.schema() == null ? pair.dbId() : pair.schema()).toList();
      case "question" -> Stream.ofNullable(Strings.emptyToNull(pair.question())).toList();
      default -> Slices.of(pair, result).getOrDefault(name, List.of());
    };
  }
}
