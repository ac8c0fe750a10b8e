package dev.relmatch.sql.value;

import org.jspecify.annotations.Nullable;

/** Text that compares under {@code collation}. */
public record CollatedText(String text, TextComparator collation) {
  /** Returns the text of a {@code CollatedText}, and any other {@code value} unchanged. */
  public static @Nullable Object unwrap(@Nullable Object value) {
    return value instanceof CollatedText collated ? collated.text : value;
  }
}
