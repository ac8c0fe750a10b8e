package dev.relmatch.input;

import dev.relmatch.suite.Problems;
import dev.relmatch.suite.SuitePair;
import java.util.function.Consumer;

/** The source of a run's pairs, independent of the file format. */
public interface Input {
  /**
   * Streams the pairs in order, each with a unique id and a prediction. Errors in the files, and an
   * {@link dev.relmatch.suite.InputException} thrown by {@code action}, are recorded in {@code
   * problems} with file and line, and reading continues.
   */
  void read(Problems problems, Consumer<SuitePair> action);
}
