package dev.relmatch.sql.value;

/** The real engine's result for these values is not known: it may be any value, or an error. */
public final class NotModelledException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean dependsOnRounding;

  /** {@code subject} is a noun phrase, such as "a negative length". */
  public NotModelledException(String subject) {
    this(subject, false);
  }

  private NotModelledException(String subject, boolean dependsOnRounding) {
    super("the interpreter does not model " + subject, null, false, false);
    this.dependsOnRounding = dependsOnRounding;
  }

  /** Whether the database would make a fragile witness even on the real engine. */
  public boolean dependsOnRounding() {
    return dependsOnRounding;
  }

  /** Throws unless {@code isStable}: the result does not depend on a float's last digits. */
  public static void requireStable(boolean isStable) {
    if (!isStable) {
      throw new NotModelledException("a result that depends on floating-point rounding", true);
    }
  }

  /** Throws for {@code subject} unless {@code isModelled}. */
  public static void requireModelled(boolean isModelled, String subject) {
    if (!isModelled) {
      throw new NotModelledException(subject);
    }
  }
}
