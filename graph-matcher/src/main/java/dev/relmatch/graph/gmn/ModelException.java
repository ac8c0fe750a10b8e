package dev.relmatch.graph.gmn;

/** A model file is unreadable or incompatible with this version. The message is user-facing. */
public final class ModelException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  ModelException(String message) {
    super(message);
  }

  ModelException(String message, Throwable cause) {
    super(message, cause);
  }
}
