package dev.relmatch.exec.witness.data;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Removes rows and NULLs from a valid database while it stays valid and preserves the difference.
 */
public final class DatabaseShrinker {
  /** The rows of a larger table are similar, so a few failed removals end the pass. */
  private static final int MAX_EXHAUSTIVE_ROW_COUNT = 160;

  private static final int MAX_FAILURES = 3;

  private final Predicate<CandidateDatabase> preservesDifference;
  private final long stepLimit;
  private CandidateDatabase database;

  private DatabaseShrinker(
      CandidateDatabase database, Predicate<CandidateDatabase> preservesDifference, long maxSteps) {
    this.database = database;
    this.preservesDifference = preservesDifference;
    this.stepLimit = database.stepBudget.getStepCount() + maxSteps;
  }

  /**
   * Returns the smallest database found within {@code maxSteps}.
   *
   * @param preservesDifference tests a candidate; the last one that it accepts is the result
   */
  public static CandidateDatabase shrink(
      CandidateDatabase database, Predicate<CandidateDatabase> preservesDifference, long maxSteps) {
    DatabaseShrinker shrinker = new DatabaseShrinker(database, preservesDifference, maxSteps);
    boolean changed;
    do {
      changed = false;
      for (TableUsage usage : database.getUsages()) {
        changed |= shrinker.removeRows(usage);
      }
    } while (changed || shrinker.replaceNulls());
    return ValueShrinker.shrinkValues(shrinker.database, preservesDifference);
  }

  /** Returns {@code database} without the rows of {@code usage} and their child rows. */
  static CandidateDatabase truncateTable(CandidateDatabase database, TableUsage usage) {
    return database.getRows(usage.tableIndex).isEmpty()
        ? database
        : resolveOrphans(database.withRows(usage, List.of()), usage, false);
  }

  private boolean hasRemainingSteps() {
    return database.stepBudget.getStepCount() < stepLimit;
  }

  /** Removes chunks of rows, halving the chunk size down to one row. */
  private boolean removeRows(TableUsage usage) {
    int initialRowCount = database.getRowCount();
    for (int chunkSize = getRowCount(usage) > 5 ? getRowCount(usage) / 2 : 1;
        chunkSize >= 1;
        chunkSize /= 2) {
      int failureCount = 0;
      int end = getRowCount(usage);
      while (end >= chunkSize && hasRemainingSteps()) {
        failureCount += tryRemoveRange(usage, end - chunkSize, end) ? 0 : 1;
        end = Math.min(end - chunkSize, getRowCount(usage));
        if (failureCount >= MAX_FAILURES
            && (chunkSize > 1 || getRowCount(usage) > MAX_EXHAUSTIVE_ROW_COUNT)) {
          end = Math.min(end, chunkSize);
        }
      }
    }
    return database.getRowCount() < initialRowCount;
  }

  private int getRowCount(TableUsage usage) {
    return database.getRows(usage.tableIndex).size();
  }

  private boolean tryRemoveRange(TableUsage usage, int initial, int end) {
    List<@Nullable Object[]> rows = new ArrayList<>(database.getRows(usage.tableIndex));
    rows.subList(initial, end).clear();
    CandidateDatabase reduced = database.withRows(usage, rows);
    CandidateDatabase reparented = resolveOrphans(reduced, usage, true);
    if (tryCandidate(reparented)) {
      return true;
    }
    CandidateDatabase pruned =
        reparented == reduced ? reparented : resolveOrphans(reduced, usage, false);
    return pruned.getRowCount() < reparented.getRowCount() && tryCandidate(pruned);
  }

  private boolean tryCandidate(CandidateDatabase candidate) {
    database.stepBudget.recordSteps(10);
    boolean accepted = preservesDifference.test(candidate);
    database = accepted ? candidate : database;
    return accepted;
  }

  /**
   * Returns the database with the orphaned child rows of {@code parent} deleted or, if {@code
   * reparents}, reassigned where possible.
   */
  private static CandidateDatabase resolveOrphans(
      CandidateDatabase initial, TableUsage parent, boolean reparents) {
    CandidateDatabase result = initial;
    List<TableUsage> worklist = new ArrayList<>(List.of(parent));
    // Rows are reparented only in the first pass, which guarantees termination.
    for (boolean isFirstPass = true; !worklist.isEmpty(); isFirstPass = false) {
      TableUsage current = worklist.removeLast();
      for (ForeignKeyMapping foreignKey : List.copyOf(current.incomingForeignKeys)) {
        CandidateDatabase next = resolveOrphans(result, foreignKey, reparents && isFirstPass);
        if (next != result && !worklist.contains(foreignKey.child)) {
          worklist.add(foreignKey.child);
        }
        result = next;
      }
    }
    return result;
  }

  @SuppressWarnings("ReferenceEquality") // A row is identified by its array.
  private static CandidateDatabase resolveOrphans(
      CandidateDatabase database, ForeignKeyMapping foreignKey, boolean reparents) {
    List<@Nullable Object[]> parents = database.getRows(foreignKey.getParent().tableIndex);
    List<@Nullable Object[]> rows = new ArrayList<>();
    List<@Nullable Object[]> childRows = database.getRows(foreignKey.child.tableIndex);
    database.stepBudget.recordSteps(childRows.size() + parents.size());
    Predicate<@Nullable Object[]> isOrphan =
        foreignKey.createOrphanPredicate(parents, childRows.size());
    boolean changed = false;
    for (@Nullable Object[] row : childRows) {
      if (!isOrphan.test(row)) {
        rows.add(row);
        continue;
      }
      changed = true;
      if (reparents
          && !parents.isEmpty()
          && foreignKey.child.constraints.generatedColumns.isEmpty()) {
        @Nullable Object[] reparentedRow = row.clone();
        foreignKey.setReference(reparentedRow, parents.getFirst());
        boolean inKey =
            foreignKey.columns.stream().anyMatch(foreignKey.child.constraints.keyColumns::get);
        if (database.isValid(foreignKey.child, reparentedRow, inKey ? rows : List.of())
            && (!inKey
                || childRows.stream()
                    .noneMatch(other ->
                        other != row
                            && foreignKey.child.constraints.hasKeyConflict(
                                reparentedRow, other)))) {
          rows.add(reparentedRow);
        }
      }
    }
    return changed ? database.withRows(foreignKey.child, rows) : database;
  }

  /** Replaces each unnecessary NULL with a value; returns whether any was replaced. */
  private boolean replaceNulls() {
    CandidateDatabase initial = database;
    for (TableUsage usage : database.hasNull() ? database.getUsages() : List.<TableUsage>of()) {
      for (int index = 0;
          index < database.getRows(usage.tableIndex).size() && hasRemainingSteps();
          index++) {
        for (int column = usage.readColumns.nextSetBit(0);
            column >= 0;
            column = usage.readColumns.nextSetBit(column + 1)) {
          if (database.getRows(usage.tableIndex).get(index)[column] == null
              && usage.constraints.generatedColumns.isEmpty()) {
            replaceNull(usage, index, column);
          }
        }
      }
    }
    return database != initial;
  }

  private void replaceNull(TableUsage usage, int index, int column) {
    for (int attempt = 0; attempt < 3; attempt++) {
      List<@Nullable Object[]> rows = new ArrayList<>(database.getRows(usage.tableIndex));
      @Nullable Object[] row = rows.get(index).clone();
      rows.set(index, row);
      row[column] = usage.getPool(column).getSimpleValue(attempt * attempt * 2);
      for (ForeignKeyMapping foreignKey : usage.getForeignKeys()) {
        List<@Nullable Object[]> parents =
            foreignKey.columns.contains(column)
                ? database.getRows(foreignKey.getParent().tableIndex)
                : List.of();
        if (attempt < parents.size() && foreignKey.columns.size() == 1) {
          foreignKey.setReference(row, parents.get(attempt));
        }
      }
      CandidateDatabase filled = database.withRows(usage, rows);
      if (filled.isValid(usage, row, rows) && tryCandidate(filled)) {
        return;
      }
    }
  }
}
