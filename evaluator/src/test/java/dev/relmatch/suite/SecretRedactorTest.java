package dev.relmatch.suite;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretRedactorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          engine            | jdbc:postgresql://db/shop?user=me&password=two words | jdbc:postgresql://db/shop
          engine            | jdbc:mariadb://me:p@ss@db/shop                       | jdbc:mariadb://db/shop
          engine            | https://me:what?@db/shop                             | https:***
          engine            | jdbc:oracle:thin:me/secret@db:1521/shop              | jdbc:oracle:...
          llm-judge.api-key | abc                                                  | ***
          llm-judge.model   | small                                                | small
          """)
  void redactsSecretInOptionValue(String name, String value, String expected) {
    assertThat(SecretRedactor.redact(name, value)).isEqualTo(expected);
  }
}
