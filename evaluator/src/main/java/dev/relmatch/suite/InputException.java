package dev.relmatch.suite;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Invalid user input. The message is shown to the user and states the fix. */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Wraps the I/O error {@code cause}; {@code context} names the failed operation. */
  public static InputException of(String context, IOException cause) {
    return new InputException(context + ": " + describeFailure(cause), cause);
  }

  static String describeFailure(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _, FileNotFoundException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _, NotDirectoryException _ -> "not a directory";
      case CharacterCodingException _ -> "it is not UTF-8 text. Save it as UTF-8";
      case EOFException _ -> "the file is truncated";
      case FileSystemException fileSystemError when fileSystemError.getReason() != null ->
          fileSystemError.getReason();
      default -> String.valueOf(failure.getMessage());
    };
  }
}
