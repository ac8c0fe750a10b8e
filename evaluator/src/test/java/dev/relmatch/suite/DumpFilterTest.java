package dev.relmatch.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.Dialects;
import org.junit.jupiter.api.Test;

class DumpFilterTest {
  private static final Dialect POSTGRES = Dialects.named("postgres");
  private static final String TABLE = "CREATE TABLE t (a INT NOT NULL);\n";

  @Test
  void removesLargeObjectsAndColumnStatistics() {
    String dump =
        TABLE
            + "SELECT pg_catalog.lowrite(0, '\\x53');\n"
            + "SELECT * FROM pg_catalog.pg_restore_attribute_stats('most_common_vals', '{7}');\n";

    assertThat(DumpFilter.removeRows(dump, POSTGRES)).isEqualTo(TABLE);
  }

  @Test
  void keepsWriteToSystemCatalog() {
    String dump = TABLE + "UPDATE pg_attribute SET attnotnull = false;";

    assertThat(DumpFilter.removeRows(dump, POSTGRES)).isEqualTo(dump);
  }

  @Test
  void readsDumpThatDropsDefaultsFirst() {
    String dump = "ALTER TABLE t ALTER COLUMN a DROP DEFAULT;\nDROP TABLE t;\n" + TABLE;

    assertThat(SchemaReader.read(DumpFilter.removeRows(dump, POSTGRES), POSTGRES).tables())
        .hasSize(1);
  }
}
