package dev.relmatch.graph.gmn;

import static dev.relmatch.graph.gmn.TorchCacheDirectory.findPrivateDirectory;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class TorchCacheDirectoryTest {
  private static final Path NO_HOME = Path.of("?");

  @TempDir Path home;
  @TempDir Path tempDirectory;

  @Test
  void usesDjlDefaultUnlessOthersCanWriteIt() throws IOException {
    assertThat(findPrivateDirectory(home, tempDirectory, "a")).contains(home.resolve(".djl.ai"));

    Files.setPosixFilePermissions(
        home.resolve(".djl.ai"), PosixFilePermissions.fromString("rwxrwx---"));

    assertThat(findPrivateDirectory(home, tempDirectory, "a"))
        .contains(home.resolve(".relmatch-pytorch"));
  }

  @Test
  void createsOnePrivateDirectoryPerUserWithoutHome() throws IOException {
    Path directory = findPrivateDirectory(NO_HOME, tempDirectory, "a").orElseThrow();

    assertThat(directory).hasParent(tempDirectory).isEmptyDirectory();
    assertThat(Files.getPosixFilePermissions(directory))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(findPrivateDirectory(NO_HOME, tempDirectory, "a")).contains(directory);
    assertThat(findPrivateDirectory(NO_HOME, tempDirectory, "b")).get().isNotEqualTo(directory);
  }

  @Test
  void rejectsSymbolicLink() throws IOException {
    Files.createSymbolicLink(tempDirectory.resolve("relmatch-pytorch-a"), home);

    assertThat(findPrivateDirectory(NO_HOME, tempDirectory, "a")).isEmpty();
  }
}
