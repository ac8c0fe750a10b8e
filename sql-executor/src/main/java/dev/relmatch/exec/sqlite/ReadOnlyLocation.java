package dev.relmatch.exec.sqlite;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The URI with which SQLite reads a file without modifying it or creating sidecar files. A plain
 * read-only connection to a database in WAL mode would leave -wal and -shm files behind.
 *
 * @param tempDirectory the temporary directory that contains the database, if it was copied or
 *     created
 */
record ReadOnlyLocation(String uri, @Nullable Path tempDirectory) {
  private static final int VERSION_OFFSET = 18;
  private static final int WAL_VERSION = 2;

  static ReadOnlyLocation of(Path file) throws IOException {
    Path realPath = file.toRealPath();
    Path walFile = realPath.resolveSibling(realPath.getFileName() + "-wal");
    if (!Files.exists(walFile) || Files.size(walFile) == 0) {
      return new ReadOnlyLocation(
          toFileUri(realPath) + (isInWalMode(realPath) ? "?immutable=1" : ""), null);
    }
    if (Files.exists(realPath.resolveSibling(realPath.getFileName() + "-shm"))) {
      return new ReadOnlyLocation(toFileUri(realPath) + "?readonly_shm=1", null);
    }
    // The WAL contains rows, and SQLite cannot read it without creating a -shm file.
    ReadOnlyLocation copy = createTemporary();
    try {
      Files.copy(realPath, copy.resolveTempFile(""));
      Files.copy(walFile, copy.resolveTempFile("-wal"));
    } catch (IOException failure) {
      copy.deleteTempDirectory();
      throw failure;
    }
    return copy;
  }

  /** A temporary location for a new database, which {@link #deleteTempDirectory} removes. */
  static ReadOnlyLocation createTemporary() throws IOException {
    Path directory = Files.createTempDirectory("relmatch");
    return new ReadOnlyLocation(toFileUri(directory.resolve("database")), directory);
  }

  private Path resolveTempFile(String suffix) {
    return Objects.requireNonNull(tempDirectory).resolve("database" + suffix);
  }

  private static String toFileUri(Path file) {
    return "file://" + file.toUri().toASCIIString().replaceFirst("^file:(//(?=/))?", "");
  }

  private static boolean isInWalMode(Path file) throws IOException {
    try (InputStream input = Files.newInputStream(file)) {
      byte[] header = input.readNBytes(VERSION_OFFSET + 1);
      return header.length > VERSION_OFFSET && header[VERSION_OFFSET] == WAL_VERSION;
    }
  }

  void deleteTempDirectory() {
    try {
      if (tempDirectory != null) {
        MoreFiles.deleteRecursively(tempDirectory, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException _) {
      // Best effort: the operating system cleans up temporary directories.
    }
  }
}
