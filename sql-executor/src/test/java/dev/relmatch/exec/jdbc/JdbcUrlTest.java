package dev.relmatch.exec.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.relmatch.exec.DatabaseException;
import dev.relmatch.sql.dialect.Dialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only parses URLs; opens no connection. */
class JdbcUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://db.test:5432/shop?user=a&password=s3c@ret | jdbc:postgresql://db.test:5432/shop | postgres
          jdbc:postgresql:shop?password=s3cret                        | jdbc:postgresql:shop                | postgres
          jdbc:mysql://ann:s3c@r/et@db.test/shop                      | jdbc:mysql://db.test/shop           | mysql
          jdbc:mariadb://[::1]:3306/shop?password=s3cret              | jdbc:mariadb://[::1]:3306/shop      | mariadb
          jdbc:hive2://db.test:10000/shop;user=a;password=s3cret      | jdbc:hive2://db.test:10000/shop     | spark
          jdbc:ch:https://db.test?password=s3cret                     | jdbc:ch:https://db.test             | clickhouse
          jdbc:oracle:thin:ann/s3cret@db.test:1521:shop               | jdbc:oracle:...                     |
          postgres://ann:s3cret@db.test/shop                          | the JDBC URL                        |
          """)
  void redactsPassword(String url, String expectedUrl, String expectedDialect) {
    assertThat(JdbcUrl.redactUrl(url)).isEqualTo(expectedUrl);
    assertThat(JdbcUrl.findDialect(url).map(Dialect::getName).orElse(null))
        .isEqualTo(expectedDialect);
    assertThat(new JdbcUrl(url).redactSecrets("cannot use " + url)).doesNotContain("s3c");
  }

  @Test
  void redactsPercentDecodedPassword() {
    assertThat(new JdbcUrl("jdbc:postgresql:shop?password=a%21b").redactSecrets("a!b is wrong"))
        .isEqualTo("*** is wrong");
  }

  @Test
  void reportsMissingDriver() {
    assertThatThrownBy(() -> JdbcDatabase.open("jdbc:nothing:shop;password=s3cret"))
        .isInstanceOf(DatabaseException.class)
        .hasMessageContaining("class path")
        .hasMessageNotContaining("s3cret");
  }
}
