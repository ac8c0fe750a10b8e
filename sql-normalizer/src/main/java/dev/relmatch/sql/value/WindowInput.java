package dev.relmatch.sql.value;

import java.util.List;

/** A sorted partition, seen from its current row. Indexes start at 0. */
public interface WindowInput {
  /** Returns the arguments for each row of the partition. */
  List<Arguments> getRows();

  int getRowIndex();

  /** Returns the index of the current row's peer group among the peer groups. */
  int getPeerGroupIndex();

  /** Returns the index of the current row's first peer. */
  int getPeerStart();

  /** Returns the index after the current row's last peer. */
  int getPeerEnd();

  /** Returns the indexes of the rows in the current row's frame, in order. */
  List<Integer> getFrameIndexes();

  default Arguments getCurrentRow() {
    return getRows().get(getRowIndex());
  }
}
