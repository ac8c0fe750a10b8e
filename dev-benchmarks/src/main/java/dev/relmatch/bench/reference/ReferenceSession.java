package dev.relmatch.bench.reference;

import dev.relmatch.exec.Outcome;
import java.util.List;
import java.util.Optional;

/**
 * A database on a real engine, which starts empty and is dropped on closing. Foreign keys are not
 * enforced. Not thread-safe.
 */
public interface ReferenceSession extends AutoCloseable {
  /**
   * Executes every statement, even after a failure, and returns one outcome for each.
   *
   * <p>A failure is {@code REFUSED} if the engine rejects the query before it reads a row. Values
   * are null, Long (booleans too), BigDecimal, Double, Blob, String (dates and times too), or a
   * List for an array, a struct, or a map's key-value pairs.
   */
  List<Outcome> execute(List<String> statements);

  /** Returns the statement that deletes all rows of the table with the quoted {@code name}. */
  String formatTruncate(String name);

  /** Executes {@code statements} and returns the first failure's message. */
  default Optional<String> executeScript(List<String> statements) {
    List<Outcome> outcomes = execute(statements);
    for (int index = 0; index < outcomes.size(); index++) {
      if (outcomes.get(index) instanceof Outcome.Failure failure) {
        return Optional.of(failure.message() + " in: " + statements.get(index));
      }
    }
    return Optional.empty();
  }

  @Override
  void close();
}
