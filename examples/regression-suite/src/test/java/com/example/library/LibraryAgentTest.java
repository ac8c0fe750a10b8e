package com.example.library;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.relmatch.junit.SqlJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class LibraryAgentTest {
  private static final Path SUITE = Path.of("src/test/resources/suite");

  @AutoClose
  private static final SqlJudge JUDGE =
      SqlJudge.builder().accept("ties").require("no-email", 1).build();

  private final LibraryAgent agent = new LibraryAgent();

  @TestFactory
  Stream<DynamicTest> answersEveryQuestion() {
    return JUDGE.tests(
        SUITE.resolve("pairs.jsonl"), question -> agent.answer(question.text(), question.ddl()));
  }

  @Test
  void aWrongQueryFailsWithADatabaseThatShowsIt() throws IOException {
    String message =
        failure(
            "SELECT title FROM book WHERE published >= 2000",
            "SELECT title FROM book WHERE published > 2000");
    assertTrue(message.contains("INSERT INTO"), message);
  }

  @Test
  void theHouseRuleFailsEvenAnEquivalentQuery() throws IOException {
    String message = failure("SELECT COUNT(*) FROM member", "SELECT COUNT(email) FROM member");
    assertTrue(message.contains("the query names member.email"), message);
  }

  private static String failure(String gold, String pred) throws IOException {
    String ddl = Files.readString(SUITE.resolve("library.sql"));
    return assertThrows(AssertionError.class, () -> JUDGE.assertEquivalent(ddl, gold, pred))
        .getMessage();
  }
}
