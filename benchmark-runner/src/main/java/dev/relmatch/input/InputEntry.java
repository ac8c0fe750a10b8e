package dev.relmatch.input;

import dev.relmatch.suite.SuitePair;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One line or record of a gold or prediction file.
 *
 * @param partialPair the fields that the entry provides; null after a parse error, which is already
 *     recorded
 * @param blank whether the entry is a blank line, which may be a separator
 */
record InputEntry(@Nullable SuitePair partialPair, long line, boolean blank) {
  InputEntry map(UnaryOperator<SuitePair> mapper) {
    return partialPair == null ? this : new InputEntry(mapper.apply(partialPair), line, blank);
  }

  /** Returns the id, or an empty string if the entry has none. */
  String getId() {
    return partialPair == null ? "" : partialPair.id();
  }

  boolean hasQuestion() {
    return partialPair != null && !partialPair.question().isBlank();
  }
}
