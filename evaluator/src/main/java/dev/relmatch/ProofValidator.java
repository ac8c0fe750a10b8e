package dev.relmatch;

import dev.relmatch.exec.Database;
import dev.relmatch.exec.Rows;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.ExecutionComparison;
import dev.relmatch.metric.Judgement;
import dev.relmatch.sql.canonical.Proof;
import dev.relmatch.sql.canonical.metadata.Constraint;
import dev.relmatch.sql.plan.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks a proof's premises against user data on which the two queries' results differ. */
final class ProofValidator {
  private ProofValidator() {}

  /**
   * Replaces {@code judgement} with UNKNOWN if the data violates a constraint that the proof used,
   * or the type of a column that the queries read. Otherwise the proof remains valid, since the
   * results can then differ only through nondeterminism that SQL permits.
   */
  static Judgement validateProof(Comparison comparison, Judgement judgement) {
    Proof proof = judgement.proof();
    if (proof == null) {
      return judgement;
    }
    for (Database database : comparison.pair().databases()) {
      List<String> violated =
          hasResultMismatch(comparison, database)
              ? findViolatedConstraints(comparison, proof, database)
              : List.of();
      if (!violated.isEmpty()) {
        return Judgement.unknown(
            UnknownCause.BROKEN_CONSTRAINT,
            "The queries are equivalent under the schema, but differ on your data, which breaks "
                + String.join("; ", violated));
      }
    }
    return judgement;
  }

  private static boolean hasResultMismatch(Comparison comparison, Database database) {
    return ExecutionComparison.runQuery(comparison, database, comparison.gold().sql())
            instanceof Rows gold
        && ExecutionComparison.findMismatch(
                comparison,
                database,
                gold,
                ExecutionComparison.runQuery(comparison, database, comparison.pred().sql()))
            .isPresent();
  }

  private static List<String> findViolatedConstraints(
      Comparison comparison, Proof proof, Database database) {
    ViolationQueryBuilder probeBuilder =
        new ViolationQueryBuilder(comparison.pair().schema().dialect());
    Map<String, String> probes = new LinkedHashMap<>();
    for (Constraint constraint : proof.constraints()) {
      probes.put(constraint.toDisplayString(), probeBuilder.buildConstraintProbe(constraint));
    }
    List<Query> plans =
        Stream.of(comparison.gold().plan(), comparison.pred().plan())
            .flatMap(Optional::stream)
            .toList();
    plans.forEach(plan -> probes.putAll(probeBuilder.buildTypeProbes(plan)));
    List<String> violated = new ArrayList<>();
    probes.forEach((description, probe) -> {
      if (!(ExecutionComparison.runQuery(comparison, database, probe)
          instanceof Rows violatingRows)) {
        violated.add(description + " (perhaps: it could not be checked)");
      } else if (!violatingRows.rows().isEmpty()) {
        violated.add(description);
      }
    });
    return violated;
  }
}
