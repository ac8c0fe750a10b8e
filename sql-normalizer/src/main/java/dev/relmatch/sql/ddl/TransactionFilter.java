package dev.relmatch.sql.ddl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Removes the statements that a ROLLBACK undoes, for an engine with transactional DDL. */
final class TransactionFilter {
  private static final String TRANSACTION = "";

  private TransactionFilter() {}

  static List<TokenCursor> removeRolledBack(List<TokenCursor> statements) {
    List<TokenCursor> retained = new ArrayList<>();
    Map<String, Integer> savepointIndexes = new HashMap<>();
    for (TokenCursor statement : statements) {
      TokenCursor cursor = statement.copy();
      if (cursor.isAt("BEGIN") || cursor.isAt("START", "TRANSACTION")) {
        savepointIndexes.putIfAbsent(TRANSACTION, retained.size());
      } else if (cursor.accept("SAVEPOINT")) {
        savepointIndexes.putIfAbsent(TRANSACTION, retained.size());
        savepointIndexes.put(cursor.peek(), retained.size());
      } else if (cursor.isAt("COMMIT") || cursor.isAt("END")) {
        savepointIndexes.clear();
      } else if (cursor.acceptAny(Set.of("ROLLBACK", "ABORT"))) {
        boolean toSavepoint = cursor.seek("TO");
        cursor.accept("SAVEPOINT");
        int index = savepointIndexes.getOrDefault(cursor.peek(), retained.size());
        retained.subList(Math.min(index, retained.size()), retained.size()).clear();
        if (!toSavepoint) {
          savepointIndexes.clear();
        }
      } else {
        retained.add(statement);
      }
    }
    return retained;
  }
}
