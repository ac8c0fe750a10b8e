package dev.relmatch.exec.sqlite;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.sqlite.SQLiteJDBCLoader;

/** Loads SQLite's native library from a directory that only this user can access. */
public final class SqliteLibrary {
  private static final String DIRECTORY_PROPERTY = "org.sqlite.tmpdir";

  private static volatile boolean loaded;

  private SqliteLibrary() {}

  /** Call before opening a connection; the driver would unpack into the shared directory itself. */
  public static void load() throws SQLException {
    if (!loaded) {
      unpackAndLoad();
    }
  }

  private static synchronized void unpackAndLoad() throws SQLException {
    if (loaded) {
      return;
    }
    String configured = System.getProperty(DIRECTORY_PROPERTY);
    Path parent = Path.of(configured == null ? System.getProperty("java.io.tmpdir") : configured);
    try {
      // Has mode 0700. Deletion is in reverse order, so the driver's files are deleted first.
      Path directory = Files.createTempDirectory(parent, "relmatch-sqlite-");
      directory.toFile().deleteOnExit();
      System.setProperty(DIRECTORY_PROPERTY, directory.toString());
      loaded = SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      throw new SQLException(
          "cannot load SQLite's native library from %s; set -D%s to a writable directory: %s"
              .formatted(parent, DIRECTORY_PROPERTY, e),
          e);
    } finally {
      System.getProperties().compute(DIRECTORY_PROPERTY, (_, _) -> configured);
    }
  }
}
