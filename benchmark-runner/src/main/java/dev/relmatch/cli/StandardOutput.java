package dev.relmatch.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;

/** Standard output that ignores a broken pipe, as when piped to {@code head}. */
final class StandardOutput extends FilterOutputStream {
  StandardOutput() {
    super(new FileOutputStream(FileDescriptor.out));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      // Java exposes no errno, only its message.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw e;
      }
    }
  }
}
