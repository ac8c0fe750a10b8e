package dev.relmatch.metric;

import dev.relmatch.UnknownCause;
import dev.relmatch.Verdict;
import dev.relmatch.exec.witness.DiffersOn;
import dev.relmatch.exec.witness.Witness;
import dev.relmatch.graph.Difference;
import dev.relmatch.sql.canonical.Proof;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A verdict with its evidence.
 *
 * @param reason a human-readable explanation, including the differences between the plans
 * @param categories the error categories
 * @param witness null for a DIFFERENT verdict that rests on the column counts alone
 * @param agreedDatabases the evidence for an UNKNOWN verdict; see {@link dev.relmatch.Result}
 * @param predAlwaysFailed whether the prediction failed on every ordinary database on which the
 *     gold returned rows
 * @param differences where the queries differ, for a DIFFERENT or UNKNOWN verdict
 */
public record Judgement(
    Verdict verdict,
    @Nullable UnknownCause cause,
    String reason,
    List<String> categories,
    @Nullable Proof proof,
    @Nullable Witness witness,
    int agreedDatabases,
    boolean predAlwaysFailed,
    List<Difference> differences) {

  /** Creates a judgement that does not rest on a search. */
  public Judgement(
      Verdict verdict,
      @Nullable UnknownCause cause,
      String reason,
      List<String> categories,
      @Nullable Proof proof,
      @Nullable Witness witness) {
    this(verdict, cause, reason, categories, proof, witness, 0, false, List.of());
  }

  /** Returns the kind of the difference; null unless the verdict is DIFFERENT. */
  public @Nullable DiffersOn differsOn() {
    if (witness != null) {
      return witness.differsOn();
    }
    return verdict == Verdict.DIFFERENT ? DiffersOn.ORDINARY : null;
  }

  /** Returns the error that the prediction raises on the witness, or null. */
  public @Nullable String predError() {
    return witness == null ? null : witness.predError();
  }

  public static Judgement unknown(UnknownCause cause, String reason) {
    return new Judgement(Verdict.UNKNOWN, cause, reason, List.of(), null, null);
  }
}
