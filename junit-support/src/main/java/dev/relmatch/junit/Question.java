package dev.relmatch.junit;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The input that a {@link SqlGenerator} receives for a pair. It excludes the gold query.
 *
 * @param text the question; empty when there is none, as is {@code evidence}
 * @param ddl the schema
 * @param tags the pair's other fields
 * @param history the earlier turns of the conversation; a turn that is not a string is JSON text
 */
public record Question(
    String id,
    String text,
    String evidence,
    @Nullable String dbId,
    String ddl,
    String dialect,
    Map<String, List<String>> tags,
    List<String> history) {
  /** A question with no history. */
  public Question(
      String id,
      String text,
      String evidence,
      @Nullable String dbId,
      String ddl,
      String dialect,
      Map<String, List<String>> tags) {
    this(id, text, evidence, dbId, ddl, dialect, tags, List.of());
  }
}
