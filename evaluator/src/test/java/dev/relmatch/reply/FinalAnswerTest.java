package dev.relmatch.reply;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class FinalAnswerTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "```sql\nSELECT `a`\n```",
        "```SQLite\r\nSELECT `a`\r\n```\n",
        "```\nSELECT `a`\n```",
        "```sql SELECT `a````",
        "With pleasure:\n````postgresql\nSELECT `a`\n````\nThat lists a.",
        "```sql\nSELECT `a`",
        "SELECT `a`\n```",
        "SELECT `a`</sql>",
        "Select the column:\n```sql\nSELECT `a`\n```",
        "Here is the query:\nSELECT `a`",
        "<think>\n```sql\nSELECT 1\n```\nNo.\n</think>\nSELECT `a`",
        "<think>I will use <answer> tags.</think><answer>```sql\nSELECT `a`\n```</answer>",
        "SELECT 1 isn't right.\n</think>\nSELECT `a`",
        "<answer>SELECT `a`</answer><reasoning><sql>SELECT 1</sql></reasoning>",
        "```sql\nSELECT 1\n```\nCorrected:\n```sql\nSELECT `a`\n```",
        "```sql\nSELECT 1\n```\nNo. Final query:\nSELECT `a`",
        "```sql\nSELECT `a`\n```\nExplanation:\nSELECT reads a.",
        "```sql\nSELECT `a`\n```\nIt prints:\n```\nlamp\n```",
        "```sql\nSELECT 1\n```\n<SQL>SELECT `a`</SQL>",
        "{\"thoughts\": \"```sql SELECT 1```\", \"SQL\": \"SELECT `a`\"}",
        "{\"sql\": \"SELECT 1\", \"final_sql\": \"SELECT `a`\"}",
        "```json\n{\"name\": \"run\", \"arguments\": {\"query\": \"SELECT `a`\"}}\n```"
      })
  void extractsFinalQuery(String reply) {
    assertThat(FinalAnswer.extractQuery(reply)).isEqualTo("SELECT `a`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT '```sql x ```'",
        "SELECT `a```",
        "WITH t AS (SELECT '```') SELECT * FROM t",
        "SELECT a FROM t WHERE b = 'x <think> y </think> <sql>SELECT 1</sql>'",
        "SELECT a -- </think> SELECT b",
        "DROP TABLE t; -- then:\nSELECT 1",
        "{\"thoughts\": \"```sql SELECT 1```\", \"sql\": \"SEL",
        "I cannot answer that."
      })
  void preservesTextWithoutWrapper(String reply) {
    assertThat(FinalAnswer.extractQuery(reply)).isEqualTo(reply);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```sql\nDRAFT\n```\nThat is wrong.\n\nFINAL",
        "```sql\nDRAFT\n```\nThe correct query is:\nFINAL",
        "```sql\nDRAFT\n```\nFinal answer: `FINAL`.",
        "```sql\nDRAFT\n```\n\\boxed{FINAL}",
        "```sql\nDRAFT\n```\nFINAL",
        "```sql\nDRAFT\n```\n~~~sql\nFINAL\n~~~",
        "```sql\nDRAFT\n```<final>FINAL</final>",
        "```sql\nDRAFT\n```\n{\"sql\": \"FINAL\"}",
        "{\"sql\": \"DRAFT\"}\n{\"sql\": \"FINAL\"}",
        "{\"sql\": \"DRAFT\"}\n```sql\nFINAL\n```",
        "Here: {\"sql\": \"FINAL\"}",
        "{\"sql\": \"DRAFT\", \"corrected_sql\": \"FINAL\"}",
        "{\"sql\": \"FINAL\", \"final_answer\": \"3 rows\"}",
        "<|channel|>analysis<|message|>```sql\nDRAFT\n```<|end|><|channel|>final<|message|>FINAL<|return|>",
        "[THINK]```sql\nDRAFT\n```[/THINK]FINAL",
        "<seed:think>```sql\nDRAFT\n```</seed:think>FINAL",
        "<think>DRAFT WHERE s = 'x'</think>FINAL",
        "<answer>DRAFT</answer> Wait.\n```sql\nFINAL\n```",
        "```sql\nFINAL\n```\nThis is correct: `DRAFT` would read b.",
        "```sql\nFINAL\n```\nFor comparison:\nDRAFT",
        "```sql\nFINAL\n```\n```json\n{\"answer\": \"3\"}\n```"
      })
  void prefersFinalQueryToDraft(String template) {
    String reply = template.replace("DRAFT", "SELECT b FROM t").replace("FINAL", "SELECT a FROM t");

    assertThat(FinalAnswer.extractQuery(reply)).isEqualTo("SELECT a FROM t");
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(
      strings = {
        "<think>```sql\nSELECT 1\n```</think>",
        "<think>```sql\nSELECT 1\n``` but",
        "{\"sql\": null}"
      })
  void returnsEmptyQueryWithoutFinalAnswer(String reply) {
    assertThat(FinalAnswer.extractQuery(reply)).isEmpty();
  }
}
