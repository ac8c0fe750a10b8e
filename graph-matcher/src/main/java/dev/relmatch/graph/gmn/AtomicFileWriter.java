package dev.relmatch.graph.gmn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Replaces a file atomically, so that an interrupted run leaves the previous content intact. */
public final class AtomicFileWriter {
  private AtomicFileWriter() {}

  public static void write(Path file, byte[] bytes) throws IOException {
    Path temporaryFile = file.resolveSibling(file.getFileName() + ".partial");
    Files.write(temporaryFile, bytes);
    Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
