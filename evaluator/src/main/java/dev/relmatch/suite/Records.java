package dev.relmatch.suite;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The records of a file, read one at a time. */
public interface Records extends Closeable {
  /** A record, and the line on which it starts. */
  record LocatedRecord(ObjectNode fields, long line) {}

  /** The next record that can be read, or null at the end. */
  @Nullable LocatedRecord next() throws IOException;
}
