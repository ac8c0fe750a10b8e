package dev.relmatch.junit;

import org.jspecify.annotations.Nullable;

/** The system under test. It is called when a pair's test runs; an exception fails that test. */
@FunctionalInterface
public interface SqlGenerator {
  /** The SQL that answers the question, bare or in a Markdown code fence; null for no answer. */
  @Nullable String generate(Question question) throws Exception;
}
