package com.example.library;

import java.util.Map;

/** Stands in for a text-to-SQL agent. Yours would send the question and the schema to a model. */
public final class LibraryAgent {
  private static final Map<String, String> ANSWERS =
      Map.of(
          "Which books came out in 2000 or later?",
          "SELECT b.title FROM book AS b WHERE 2000 <= b.published",
          "How many books are out on loan?",
          "SELECT COUNT(loan_id) FROM loan WHERE returned_on IS NULL",
          "Which members have borrowed a book?",
          """
          ```sql
          SELECT m.name FROM member m
          WHERE EXISTS (SELECT 1 FROM loan l WHERE l.member_id = m.member_id)
          ```
          """,
          "Which is the oldest book?",
          "SELECT title FROM book ORDER BY published LIMIT 1");

  public String answer(String question, String ddl) {
    return ANSWERS.get(question);
  }
}
