package dev.relmatch.exec.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The library is loaded once per JVM, so the test runs in a subprocess. */
@DisabledOnOs(OS.WINDOWS)
class SqliteLibraryTest {
  /** Prints the permissions of the directory into which the library was unpacked. */
  static final class ConnectionMain {
    public static void main(String[] args) throws Exception {
      new RestrictedConnection(":memory:", false).close();
      try (Stream<Path> files = Files.walk(Path.of(System.getProperty("java.io.tmpdir")))) {
        Path library =
            files.filter(file -> file.toString().contains("sqlitejdbc")).findAny().orElseThrow();
        System.out.print(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(library.getParent())));
      }
    }
  }

  @Test
  void unpacksIntoPrivateDirectoryAndDeletesItAtExit(@TempDir Path sharedDirectory)
      throws Exception {
    Files.setPosixFilePermissions(sharedDirectory, PosixFilePermissions.fromString("rwxr-xr-x"));
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + sharedDirectory,
                "-cp",
                System.getProperty("java.class.path"),
                ConnectionMain.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEqualTo("rwx------");
    assertThat(process.waitFor()).isZero();
    assertThat(sharedDirectory).isEmptyDirectory();
  }
}
