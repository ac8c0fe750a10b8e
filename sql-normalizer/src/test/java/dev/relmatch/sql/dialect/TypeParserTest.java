package dev.relmatch.sql.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.plan.Type.ArrayType;
import dev.relmatch.sql.plan.Type.DecimalType;
import dev.relmatch.sql.plan.Type.EnumType;
import dev.relmatch.sql.plan.Type.IntegerType;
import dev.relmatch.sql.plan.Type.MapType;
import dev.relmatch.sql.plan.Type.OpaqueType;
import dev.relmatch.sql.plan.Type.StructType;
import dev.relmatch.sql.plan.Type.TextType;
import dev.relmatch.sql.plan.Type.TimestampType;
import java.util.List;
import org.junit.jupiter.api.Test;

class TypeParserTest {
  private static Type parse(String dialect, String text) {
    return Dialects.named(dialect).getTyping().parseColumnType(text);
  }

  @Test
  void readsWidthsInEachDialectsUnit() {
    assertThat(parse("postgres", "int8")).isEqualTo(Type.BIGINT);
    assertThat(parse("clickhouse", "Int8")).isEqualTo(new IntegerType(8, false));
    assertThat(parse("mysql", "SMALLINT(5) UNSIGNED")).isEqualTo(new IntegerType(16, true));
    assertThat(parse("mysql", "decimal")).isEqualTo(new DecimalType(10, 0));
    assertThat(parse("postgres", "numeric")).isEqualTo(Type.NUMBER);
    assertThat(parse("postgres", "timestamp(3) with time zone"))
        .isEqualTo(new TimestampType(3, Type.Zone.WITH));
  }

  @Test
  void readsNestedTypes() {
    assertThat(parse("postgres", "character varying(5)[][]"))
        .isEqualTo(new ArrayType(new ArrayType(new TextType(5, false))));
    assertThat(parse("spark", "MAP<STRING, ARRAY<DECIMAL(8, 2)>>"))
        .isEqualTo(new MapType(Type.TEXT, new ArrayType(new DecimalType(8, 2))));
    assertThat(parse("spark", "STRUCT<`Id`: BIGINT NOT NULL COMMENT 'a, b'>"))
        .isEqualTo(StructType.of("Id", Type.BIGINT));
    assertThat(parse("clickhouse", "Array(Tuple(Nullable(Float32)))"))
        .isEqualTo(new ArrayType(StructType.of("", Type.SINGLE)));
    assertThat(parse("clickhouse", "Enum8('a' = 1, 'it''s' = -2)"))
        .isEqualTo(new EnumType(List.of("a", "it's")));
  }

  @Test
  void makesUnknownAndMalformedTypesOpaque() {
    assertThat(parse("postgres", "time with time zone"))
        .isEqualTo(new OpaqueType("time with time zone"));
    for (String text :
        List.of("ARRAY<", "STRUCT<a:", "int)", "int[", "enum(", "ARRAY<".repeat(10_000))) {
      assertThat(parse("spark", text).isNumeric()).as(text).isFalse();
    }
  }
}
