package dev.relmatch.exec.sqlite;

import com.google.common.base.Ascii;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Creates a sandbox's tables and views on first reference. */
final class LazyRelationCreator {
  private final RestrictedConnection connection;
  private final SqliteDefinitions definitions;
  private final Set<String> createdNames = new HashSet<>();
  private final boolean migrated;

  LazyRelationCreator(RestrictedConnection connection, SqliteDefinitions definitions)
      throws SQLException {
    this.connection = connection;
    this.definitions = definitions;
    this.migrated = tryExecuteAtomically(definitions.getMigrationStatements());
  }

  /**
   * Creates the relation {@code relationName}, if the schema defines it, and the relations that it
   * references.
   */
  void ensureRelation(String relationName) throws SQLException {
    String name = Ascii.toLowerCase(relationName);
    if (migrated || createdNames.contains(name) || !definitions.hasRelation(name)) {
      return;
    }
    createdNames.add(name);
    connection.setLengthLimit(RestrictedConnection.MAX_STORED_VALUE_BYTES);
    try {
      if (!tryExecuteAtomically(definitions.getOriginalStatements(name))) {
        // If both definitions fail, the relation stays missing and queries on it are not judged.
        tryExecuteAtomically(List.of(definitions.generateCreateStatement(name)));
      }
    } finally {
      connection.setLengthLimit(SqliteSandbox.MAX_VALUE_BYTES);
    }
    for (String referencedName : new TokenizedQuery(definitions.getViewQuery(name)).names) {
      ensureRelation(referencedName);
    }
  }

  /**
   * Executes {@code statements} atomically. Returns false if the list is empty or SQLite rejects
   * one.
   */
  private boolean tryExecuteAtomically(List<String> statements) throws SQLException {
    if (statements.isEmpty()) {
      return false;
    }
    connection.execute("SAVEPOINT definition");
    try {
      for (String statement : statements) {
        connection.execute(rewriteViewClockReads(statement));
      }
      return true;
    } catch (SQLException _) {
      connection.execute("ROLLBACK TO definition");
      return false;
    } finally {
      connection.execute("RELEASE definition");
    }
  }

  private static String rewriteViewClockReads(String statement) {
    if (!Ascii.toUpperCase(statement).contains("VIEW")) {
      return statement;
    }
    TokenizedQuery text = new TokenizedQuery(statement);
    return text.isTokenAt(1, "VIEW") || text.isTokenAt(2, "VIEW")
        ? SqliteClock.rewriteClockReads(text)
        : statement;
  }
}
