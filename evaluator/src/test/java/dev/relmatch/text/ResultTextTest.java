package dev.relmatch.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.json.Json;
import org.junit.jupiter.api.Test;

class ResultTextTest {
  @Test
  void alignsWideCharactersAndQuotesStrings() {
    assertThat(formatEvidence("[[\"名前\"], [null]]", "[[\"1 \"]]"))
        .isEqualTo(
            """
            Why

            On this database
              t
              ┌────┐
              │  n │
              ├────┤
              │ 34 │
              └────┘
            the results differ
              gold         prediction
              ┌────────┐   ┌──────┐
              │ a      │   │ a    │
              ├────────┤   ├──────┤
              │ '名前' │   │ '1 ' │
              │ NULL   │   └──────┘
              └────────┘

            To reproduce
              INSERT INTO t VALUES (34);\
            """);
  }

  @Test
  void escapesNonPrintingCharacters() {
    assertThat(formatEvidence("[[\"a b\"]]", "[[\"a\\u00A0b\\u200B\"]]"))
        .contains("'a b'", "'a\\u00A0b\\u200B'");
  }

  @Test
  void skipsCommonPrefixOfLongResults() {
    String commonPrefix = "[" + "[1],".repeat(99);
    assertThat(formatEvidence(commonPrefix + "[1], [777]]", commonPrefix + "[1]]"))
        .contains("after 100 equal rows", "777", "no more rows");
  }

  private static String formatEvidence(String goldRows, String predRows) {
    String result =
        """
        {"id": "", "verdict": "different", "differs_on": "ordinary", "scores": {}, "reason": "Why",
         "witness": "INSERT INTO t VALUES (34);",
         "witness_view": {"tables": {"t": {"columns": ["n"], "rows": [[34]]}},
           "gold": {"columns": ["a"], "rows": %s}, "pred": {"columns": ["a"], "rows": %s}}}
        """
            .formatted(goldRows, predRows);
    return String.join("\n", ResultText.formatEvidence(Json.read(result)));
  }
}
