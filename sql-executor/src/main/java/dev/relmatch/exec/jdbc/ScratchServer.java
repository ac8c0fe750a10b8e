package dev.relmatch.exec.jdbc;

import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.sandbox.Engine;
import dev.relmatch.exec.sandbox.EngineKind;
import dev.relmatch.exec.sandbox.InsertFormatter;
import dev.relmatch.exec.sandbox.Sandbox;
import dev.relmatch.exec.sandbox.SandboxException;
import dev.relmatch.exec.sandbox.TableRows;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.schema.Schema;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A server that hosts scratch namespaces. All sandboxes share a pool of at most {@code
 * MAX_CONNECTIONS} connections. Thread-safe.
 */
public final class ScratchServer implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 8;

  private static final long REPLAY_TIMEOUT_MILLIS = 10_000;

  /** An operation on a session that is bound to a schema. */
  interface SessionCallback<T> {
    T run(ScratchSession session) throws SQLException;
  }

  final ScratchVendor vendor;
  private final JdbcUrl url;
  private final Dialect dialect;
  private final Semaphore connectionPermits = new Semaphore(MAX_CONNECTIONS);
  private final List<ScratchSession> allSessions = new ArrayList<>();
  private final List<ScratchSession> idleSessions = new ArrayList<>();
  private final Thread shutdownHook =
      new Thread(this::dropAllNamespaces, "relmatch-scratch-cleaner");
  private boolean closed;

  private ScratchServer(JdbcUrl url, ScratchVendor vendor, Dialect dialect) {
    this.url = url;
    this.vendor = vendor;
    this.dialect = dialect;
  }

  /**
   * Connects and verifies that a scratch namespace can be created.
   *
   * @throws SandboxException if either step fails
   */
  public static ScratchServer open(String jdbcUrl) {
    JdbcUrl url = new JdbcUrl(jdbcUrl);
    if (!(Vendor.of(url) instanceof ScratchVendor vendor)) {
      throw new SandboxException(
          url + ": the engine must be a PostgreSQL, MySQL, MariaDB, Spark, Hive or ClickHouse URL");
    }
    ScratchServer server =
        new ScratchServer(url, vendor, JdbcUrl.findDialect(jdbcUrl).orElseThrow());
    Runtime.getRuntime().addShutdownHook(server.shutdownHook);
    try {
      server.withSession(
          new Schema(server.dialect, List.of(), List.of(), List.of(), List.of()), _ -> true);
      try (ServerConnection connection = new ServerConnection(url, vendor)) {
        vendor.dropOrphanedNamespaces(connection);
      } catch (SQLException _) {
        // Namespaces orphaned by another user may require privileges that we lack.
      }
      return server;
    } catch (SandboxException failure) {
      server.close();
      throw failure;
    }
  }

  public Dialect getDialect() {
    return dialect;
  }

  /**
   * Creates an engine for {@code schema} on this server. Plans are delegated to {@code
   * localEngine}.
   */
  public Engine createEngine(Schema schema, Engine localEngine) {
    return new Engine() {
      @Override
      public Sandbox openSandbox() {
        return new ServerSandbox(ScratchServer.this, schema, localEngine.openSandbox());
      }

      @Override
      public EngineKind getKind() {
        return EngineKind.SERVER;
      }

      @Override
      public String formatInserts(List<TableRows> tables) {
        return new InsertFormatter(dialect).formatScript(tables);
      }
    };
  }

  /** Runs a query on the rows of a witness's INSERT statements, under the witness's clock. */
  public Outcome replayWitness(Schema schema, String inserts, LocalDateTime now, String sql) {
    return withSession(
        schema,
        session ->
            session.runQuery(
                schema,
                sql,
                now,
                REPLAY_TIMEOUT_MILLIS,
                () -> session.loadScript(schema, inserts)));
  }

  <T> T withSession(Schema schema, SessionCallback<T> callback) {
    connectionPermits.acquireUninterruptibly();
    ScratchSession session = null;
    try {
      session = takeIdleSession(schema);
      session = session == null ? openSession() : session;
      session.bindSchema(schema);
      return callback.run(session);
    } catch (SQLException failure) {
      throw new SandboxException(
          url + ": no scratch space: " + ServerConnection.formatMessage(url, failure));
    } finally {
      if (session != null) {
        releaseSession(session);
      }
      connectionPermits.release();
    }
  }

  /**
   * Takes the most recently used session bound to {@code schema} or, if the pool is full, the least
   * recently used one.
   */
  private synchronized @Nullable ScratchSession takeIdleSession(Schema schema) throws SQLException {
    if (closed) {
      throw new SQLException("the engine is closed");
    }
    for (int index = idleSessions.size() - 1; index >= 0; index--) {
      if (idleSessions.get(index).isBoundTo(schema)) {
        return idleSessions.remove(index);
      }
    }
    return allSessions.size() >= MAX_CONNECTIONS && !idleSessions.isEmpty()
        ? idleSessions.removeFirst()
        : null;
  }

  private ScratchSession openSession() throws SQLException {
    ServerConnection connection = new ServerConnection(url, vendor);
    try {
      ScratchSession session = new ScratchSession(connection, vendor);
      synchronized (this) {
        if (closed) {
          throw new SQLException("the engine is closed");
        }
        allSessions.add(session);
      }
      return session;
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  private synchronized void releaseSession(ScratchSession session) {
    if (!session.connection.isClosed()) {
      idleSessions.add(session);
    } else if (allSessions.remove(session)) {
      dropNamespaces(List.of(session));
    }
  }

  private synchronized void dropAllNamespaces() {
    closed = true;
    dropNamespaces(allSessions);
    allSessions.clear();
    idleSessions.clear();
  }

  /**
   * Closes the sessions' connections first, because their open transactions would block the drop.
   */
  private void dropNamespaces(List<ScratchSession> sessions) {
    if (sessions.isEmpty()) {
      return;
    }
    sessions.forEach(session -> session.connection.close());
    try (ServerConnection connection = new ServerConnection(url, vendor)) {
      for (ScratchSession session : sessions) {
        vendor.dropNamespace(connection, session.namespace);
      }
    } catch (SQLException _) {
      // The next process to use this server drops the orphaned namespaces.
    }
  }

  /**
   * Drops all scratch namespaces. A shutdown hook does the same if the process exits without this
   * call.
   */
  @Override
  public void close() {
    dropAllNamespaces();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException _) {
      // The hook will run, but the namespaces are already dropped.
    }
  }
}
