package dev.relmatch.sql.schema;

import dev.relmatch.sql.plan.Type;
import org.jspecify.annotations.Nullable;

/**
 * A table's column.
 *
 * @param name as the engine stores it: PostgreSQL folds an unquoted name to lower case
 * @param declaredType as written, with its arguments; empty when there is none. A domain or a
 *     wrapper such as {@code Nullable} is replaced by its underlying type
 * @param notNull declared so, or part of the primary key
 * @param collation in lower case; empty when text is compared bytewise and sorts in the dialect's
 *     default order
 * @param generated the SQL of a generated column's value
 */
public record Column(
    String name,
    String declaredType,
    Type type,
    boolean notNull,
    String collation,
    @Nullable String generated,
    DefaultKind defaultKind) {
  /** The value that the engine stores if an INSERT omits the column. */
  public enum DefaultKind {
    NONE,
    DEFAULT,
    /** The next number of a sequence. */
    SEQUENCE,
    /** The next number of a sequence, which an INSERT can override only explicitly. */
    ALWAYS
  }

  /** A column with no default. */
  public Column(
      String name,
      String declaredType,
      Type type,
      boolean notNull,
      String collation,
      @Nullable String generated) {
    this(name, declaredType, type, notNull, collation, generated, DefaultKind.NONE);
  }

  /**
   * MySQL's default collation, which is case-insensitive. Its other properties depend on the
   * server.
   */
  public static final String DEFAULT_CI = "default_ci";
}
