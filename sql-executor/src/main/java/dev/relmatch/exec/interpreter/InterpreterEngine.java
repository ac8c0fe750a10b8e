package dev.relmatch.exec.interpreter;

import dev.relmatch.exec.sandbox.Engine;
import dev.relmatch.exec.sandbox.EngineKind;
import dev.relmatch.exec.sandbox.InsertFormatter;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.exec.sandbox.TableRows;
import dev.relmatch.sql.bind.Planner;
import java.util.List;

/** Runs the plans of a dialect that has neither an embedded engine nor a server. */
public final class InterpreterEngine implements Engine {
  private final Planner planner;

  public InterpreterEngine(Planner planner) {
    this.planner = planner;
  }

  @Override
  public Sandbox openSandbox() {
    return new InterpreterSandbox(planner);
  }

  @Override
  public EngineKind getKind() {
    return EngineKind.INTERPRETER;
  }

  @Override
  public String formatInserts(List<TableRows> tables) {
    return new InsertFormatter(planner.getSchema().dialect()).formatScript(tables);
  }
}
