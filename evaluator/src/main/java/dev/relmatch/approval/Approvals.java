package dev.relmatch.approval;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.hash.Hashing;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.UnknownCause;
import dev.relmatch.Verdict;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.suite.InputException;
import dev.relmatch.suite.JsonRecords;
import dev.relmatch.suite.JsonTree;
import dev.relmatch.suite.Problems;
import dev.relmatch.suite.SuitePair;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The predictions that a reviewer approved: a JSON Lines file, sorted by id. An approval applies
 * while its pair has the same golds and schema. Thread-safe unless {@link #add} is called.
 */
public final class Approvals {
  private static final String GOLD_HASH = "gold_hash";
  private static final String SCHEMA_HASH = "schema_hash";
  private static final int HASH_LENGTH = 16;

  /** The lines as parsed, so that fields that a reviewer added are preserved. */
  private final ListMultimap<String, JsonNode> entriesById =
      MultimapBuilder.treeKeys().arrayListValues().build();

  /**
   * Reads an approvals file.
   *
   * @throws InputException if {@code file} is unreadable, or has a line that is not an approval
   */
  public static Approvals read(Path file) {
    var approvals = new Approvals();
    var problems = new Problems();
    try (var records = JsonRecords.open(file, problems)) {
      for (var record = records.next(); record != null; record = records.next()) {
        JsonNode entry = record.fields();
        if (Stream.of("id", "pred", GOLD_HASH, SCHEMA_HASH)
            .allMatch(key -> entry.path(key).isString())) {
          approvals.entriesById.put(entry.get("id").stringValue(), entry);
        } else {
          problems.add(
              file,
              record.line(),
              "not an approval: expected the strings id, pred, gold_hash and schema_hash");
        }
      }
    } catch (IOException e) {
      throw InputException.of("Cannot read " + file, e);
    }
    problems.throwIfAny();
    return approvals;
  }

  /** Whether {@code result} is of a query that is neither proved nor invalid. */
  public static boolean isApprovable(Result result) {
    return result.verdict() == Verdict.DIFFERENT
        || (result.verdict() == Verdict.UNKNOWN
            && result.cause() != UnknownCause.CALL_FAILED
            && result.cause() != UnknownCause.NOT_REQUESTED);
  }

  /**
   * Approves the prediction of {@code pair}, whose schema is {@code ddl}. Returns false if it
   * already was.
   */
  public boolean add(SuitePair pair, String ddl) {
    String pred = Strings.nullToEmpty(pair.pred());
    return !findPredictions(pair, ddl).contains(pred)
        && entriesById.put(
            pair.id(),
            JsonTree.createObject()
                .put("id", pair.id())
                .put("pred", pred)
                .put(GOLD_HASH, hashTexts(pair.golds()))
                .put(SCHEMA_HASH, hashSchema(pair, ddl)));
  }

  /** Whether {@code pair} has approvals, all of which are for other golds or another schema. */
  public boolean hasLapsed(SuitePair pair, Supplier<String> ddl) {
    return entriesById.containsKey(pair.id()) && findPredictions(pair, ddl.get()).isEmpty();
  }

  /**
   * Marks {@code result} as approved if the prediction of {@code resolvedPair} is equivalent to a
   * prediction that is approved for {@code pair}.
   */
  public Result applyTo(
      Result result,
      SuitePair pair,
      Supplier<String> ddl,
      Pair resolvedPair,
      PredictionProver prover) {
    boolean approved =
        entriesById.containsKey(pair.id())
            && isApprovable(result)
            && findPredictions(pair, ddl.get()).stream()
                .anyMatch(pred -> prover.isEquivalent(resolvedPair, pred));
    return approved ? result.withApproval() : result;
  }

  /** Returns the content of the file. */
  public String formatLines() {
    return entriesById.values().stream()
        .map(entry -> JsonTree.toCompactString(entry) + "\n")
        .collect(Collectors.joining());
  }

  /** Returns a hash that changes with any approval. */
  public String computeFingerprint() {
    return hashTexts(List.of(formatLines()));
  }

  private List<String> findPredictions(SuitePair pair, String ddl) {
    String goldHash = hashTexts(pair.golds());
    String schemaHash = hashSchema(pair, ddl);
    return entriesById.get(pair.id()).stream()
        .filter(entry ->
            entry.get(GOLD_HASH).stringValue().equals(goldHash)
                && entry.get(SCHEMA_HASH).stringValue().equals(schemaHash))
        .map(entry -> entry.get("pred").stringValue())
        .toList();
  }

  private static String hashSchema(SuitePair pair, String ddl) {
    return hashTexts(
        List.of(
            ddl,
            pair.constraints(),
            Objects.requireNonNullElse(pair.dialect(), Dialects.DEFAULT.getName())));
  }

  /** Ignores surrounding whitespace and line endings, which vary between checkouts. */
  private static String hashTexts(List<String> texts) {
    String text =
        texts.stream().map(String::strip).collect(Collectors.joining("\0")).replace("\r\n", "\n");
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, HASH_LENGTH);
  }
}
