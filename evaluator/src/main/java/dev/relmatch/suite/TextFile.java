package dev.relmatch.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Opens users' text files: UTF-8, or UTF-16 with a byte order mark, and compressed if the name ends
 * in {@code .gz}.
 */
public final class TextFile {
  private static final String GZIP_SUFFIX = ".gz";

  private TextFile() {}

  /** Opens a file for reading. Bytes that are invalid in its encoding fail the read. */
  public static BufferedReader open(Path file) throws IOException {
    return new BufferedReader(openReader(file, CodingErrorAction.REPORT));
  }

  /** Returns the lower-case extension of {@code file}, ignoring a final {@code .gz}. */
  public static String getExtension(Path file) {
    String name = getLowerCaseName(file);
    int end = name.length() - (name.endsWith(GZIP_SUFFIX) ? GZIP_SUFFIX.length() : 0);
    int dotIndex = name.lastIndexOf('.', end - 1);
    return dotIndex < 0 ? "" : name.substring(dotIndex + 1, end);
  }

  /** Removes a leading byte order mark, which any line of concatenated files can have. */
  public static String stripByteOrderMark(String line) {
    return CharMatcher.is(ByteOrderMark.UTF_BOM).trimLeadingFrom(line);
  }

  private static Reader openReader(Path file, CodingErrorAction onError) throws IOException {
    InputStream bytes = Files.newInputStream(file);
    try {
      BOMInputStream content =
          BOMInputStream.builder()
              .setInputStream(
                  getLowerCaseName(file).endsWith(GZIP_SUFFIX) ? new GZIPInputStream(bytes) : bytes)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      Charset charset = content.hasBOM() ? Charset.forName(content.getBOMCharsetName()) : UTF_8;
      return new InputStreamReader(content, charset.newDecoder().onMalformedInput(onError));
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  private static String getLowerCaseName(Path file) {
    return Ascii.toLowerCase(String.valueOf(file.getFileName()));
  }

  /**
   * Returns {@code file:line} of the first invalid byte sequence, or only the path if {@code file}
   * cannot be reread.
   */
  static String locateEncodingError(Path file) {
    if (Files.isRegularFile(file)) {
      try (var lines = new LineNumberReader(openReader(file, CodingErrorAction.REPLACE))) {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          if (line.indexOf('\uFFFD') >= 0) {
            return file + ":" + lines.getLineNumber();
          }
        }
      } catch (IOException _) {
        // Falls back to the path without a line number.
      }
    }
    return file.toString();
  }

  /** Reads a whole file, or throws an {@link InputException}. */
  public static String read(Path file) {
    try (BufferedReader reader = open(file)) {
      var text = new StringWriter();
      reader.transferTo(text);
      // Converts CR line endings, with which a SQL line comment would extend to the end of the
      // file.
      String content = text.toString();
      return content.indexOf('\n') < 0 ? content.replace('\r', '\n') : content;
    } catch (IOException e) {
      throw InputException.of("Cannot read " + file, e);
    }
  }
}
