package dev.relmatch.input;

import dev.relmatch.suite.Records;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a source that is read into memory. */
final class RecordList implements Records {
  private final Iterator<LocatedRecord> records;

  RecordList(List<LocatedRecord> records) {
    this.records = records.iterator();
  }

  @Override
  public @Nullable LocatedRecord next() {
    return records.hasNext() ? records.next() : null;
  }

  @Override
  public void close() {}
}
