package dev.relmatch.graph.gmn;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Selects where DJL unpacks PyTorch. DJL loads whatever libraries it finds there, and without a
 * writable home would use one directory for all accounts.
 */
final class TorchCacheDirectory {
  private static final String ENGINE_CACHE_VARIABLE = "ENGINE_CACHE_DIR";

  private TorchCacheDirectory() {}

  /** Points DJL at a directory that only this user can write, unless the user has set one. */
  static void configure() throws IOException {
    // Windows has no POSIX permissions, and its temporary directory is per user.
    if (!FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
        || Stream.of(ENGINE_CACHE_VARIABLE, "DJL_CACHE_DIR")
            .anyMatch(name ->
                !System.getenv().getOrDefault(name, System.getProperty(name, "")).isEmpty())) {
      return;
    }
    Path tempDirectory = Path.of(System.getProperty("java.io.tmpdir"));
    Path directory =
        findPrivateDirectory(
                Path.of(System.getProperty("user.home")),
                tempDirectory,
                System.getProperty("user.name"))
            .orElse(null);
    System.setProperty(
        ENGINE_CACHE_VARIABLE,
        (directory == null ? createProcessDirectory(tempDirectory) : directory).toString());
  }

  /** Returns the first candidate that is private, creating it if it is absent. */
  static Optional<Path> findPrivateDirectory(Path home, Path tempDirectory, String userName) {
    List<Path> candidates = new ArrayList<>();
    if (home.isAbsolute() && Files.isDirectory(home)) {
      candidates.add(home.resolve(".djl.ai"));
      candidates.add(home.resolve(".relmatch-pytorch"));
    }
    candidates.add(tempDirectory.resolve("relmatch-pytorch-" + userName.replaceAll("\\W", "_")));
    return candidates.stream().filter(TorchCacheDirectory::tryCreatePrivateDirectory).findFirst();
  }

  private static boolean tryCreatePrivateDirectory(Path directory) {
    try {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      PosixFileAttributes attributes =
          Files.readAttributes(directory, PosixFileAttributes.class, NOFOLLOW_LINKS);
      if (!attributes.isDirectory()
          || attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)
          || attributes.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
        return false;
      }
      // A new file's owner identifies this user, even one without an entry in the user database.
      Path probe = Files.createTempFile(directory, "owner", null);
      try {
        return Files.getOwner(probe).equals(attributes.owner());
      } finally {
        Files.delete(probe);
      }
    } catch (IOException _) {
      return false;
    }
  }

  /** Creates a directory with mode 0700 that is deleted at exit. */
  private static Path createProcessDirectory(Path parent) throws IOException {
    Path directory = Files.createTempDirectory(parent, "relmatch-pytorch-");
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              Torch.getStartupFailure(); // Blocks until the libraries are unpacked.
              try {
                MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }));
    return directory;
  }
}
