package dev.relmatch.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.relmatch.suite.InputException;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a file atomically, so that a failure preserves the existing file. */
public final class OutputFile {
  /** Writes a file's content. */
  public interface ContentWriter<T> {
    void writeTo(T out) throws IOException;
  }

  private OutputFile() {}

  /** Writes UTF-8 text. */
  public static void writeText(Path file, ContentWriter<Writer> content) {
    write(
        file,
        out -> {
          var writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
          content.writeTo(writer);
          writer.flush();
        });
  }

  /** Creates missing parent directories. Throws an {@link InputException} on an I/O error. */
  public static void write(Path file, ContentWriter<OutputStream> content) {
    try {
      if (!Files.exists(file)) {
        replaceAtomically(file.toAbsolutePath(), content);
      } else if (Files.isRegularFile(file)) {
        replaceAtomically(file.toRealPath(), content);
      } else {
        // A pipe or a device must not be replaced.
        writeContent(file, content);
      }
    } catch (IOException e) {
      throw InputException.of("Cannot write " + file, e);
    } catch (UncheckedIOException e) {
      throw InputException.of("Cannot write " + file, requireNonNull(e.getCause()));
    }
  }

  private static void replaceAtomically(Path file, ContentWriter<OutputStream> content)
      throws IOException {
    Path directory = requireNonNull(file.getParent());
    Path tempFile = directory.resolve(".relmatch-" + ProcessHandle.current().pid() + ".part");
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    try {
      writeContent(tempFile, content);
      Files.move(tempFile, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(tempFile);
    }
  }

  private static void writeContent(Path file, ContentWriter<OutputStream> content)
      throws IOException {
    try (var out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      content.writeTo(out);
    }
  }
}
