package dev.relmatch.exec.sqlite;

import dev.relmatch.exec.sandbox.Engine;
import dev.relmatch.exec.sandbox.EngineKind;
import dev.relmatch.exec.sandbox.InsertFormatter;
import dev.relmatch.exec.sandbox.TableRows;
import dev.relmatch.sql.schema.Schema;
import java.sql.SQLException;
import java.util.List;

/** Runs the original SQL of a SQLite schema's queries on in-memory databases. */
public final class SqliteEngine implements Engine {
  private final Schema schema;
  private final SqliteDefinitions definitions;

  public SqliteEngine(Schema schema) {
    this.schema = schema;
    this.definitions = new SqliteDefinitions(schema);
  }

  @Override
  public SqliteSandbox openSandbox() {
    try {
      return new SqliteSandbox(schema, definitions);
    } catch (SQLException failure) {
      throw SqliteSandbox.toSandboxException(failure);
    }
  }

  @Override
  public EngineKind getKind() {
    return EngineKind.EMBEDDED;
  }

  @Override
  public String formatInserts(List<TableRows> tables) {
    return new InsertFormatter(schema.dialect()).formatScript(tables);
  }
}
