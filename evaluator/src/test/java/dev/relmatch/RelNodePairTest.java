package dev.relmatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.relmatch.json.Json;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.schema.Schema;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelNodePairTest {
  private static final class PersonTable extends AbstractTable {
    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
      return factory
          .builder()
          .add("id", SqlTypeName.INTEGER)
          .add("name", SqlTypeName.VARCHAR, 20)
          .nullable(true)
          .add("age", SqlTypeName.INTEGER)
          .nullable(true)
          .build();
    }

    @Override
    public Statistic getStatistic() {
      return Statistics.of(100, List.of(ImmutableBitSet.of(0)));
    }
  }

  private static final Schema SCHEMA =
      SchemaReader.read(
          "CREATE TABLE t (a INTEGER PRIMARY KEY, b INTEGER, c VARCHAR(9))",
          Dialects.named("ansi"));

  @AutoClose
  private final Evaluator evaluator =
      Evaluator.create(Settings.DEFAULT.withMetrics("equivalence", "relpm"));

  private final RelBuilder builder = createBuilder();

  private static RelBuilder createBuilder() {
    SchemaPlus root = Frameworks.createRootSchema(false);
    root.add("hr", new AbstractSchema()).add("person", new PersonTable());
    return RelBuilder.create(Frameworks.newConfigBuilder().defaultSchema(root).build());
  }

  private RelBuilder scanPerson() {
    return builder.scan("hr", "person");
  }

  private RelNode lowerSql(String sql) {
    return evaluator.analyze(SCHEMA, sql).relNode().orElseThrow();
  }

  @Test
  void refutesPlansOfCaller() {
    RelNode gold =
        scanPerson()
            .filter(builder.greaterThanOrEqual(builder.field("age"), builder.literal(34)))
            .build();
    RelNode pred =
        scanPerson().filter(builder.greaterThan(builder.field("age"), builder.literal(34))).build();

    Result result = evaluator.evaluate(Pair.ofRelNodes(gold, pred));

    assertThat(result.verdict()).as(result.reason()).isEqualTo(Verdict.DIFFERENT);
    assertThat(result.witness()).contains("34");
    assertThat(result.categories()).containsExactly("boundary");
    assertThat(result.scores().get("relpm")).isStrictlyBetween(0.5, 1.0);
    assertThat(Json.read(Json.write(result)).differences())
        .hasSize(1)
        .isEqualTo(result.differences());
  }

  @Test
  void provesWithKeyOfCalciteTable() {
    RelNode gold = scanPerson().build();
    RelNode pred =
        scanPerson()
            .filter(
                builder.in(
                    builder.field("id"), _ -> scanPerson().project(builder.field("id")).build()))
            .build();

    assertThat(evaluator.evaluate(Pair.ofRelNodes(gold, pred)).verdict())
        .isEqualTo(Verdict.EQUIVALENT);
    assertThat(Pair.ofRelNodes(gold, pred).schema().tables().getFirst().keys()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NULLS FIRST", "NULLS LAST", "DESC NULLS FIRST", "DESC NULLS LAST"})
  void keepsNullOrderOfSortKey(String direction) {
    String sql = "SELECT a FROM t ORDER BY b " + direction;
    Pair pair = Pair.ofRelNodes(lowerSql(sql), lowerSql(sql));

    assertThat(evaluator.evaluate(pair.withPred(sql)).verdict()).isEqualTo(Verdict.EQUIVALENT);
  }

  private Verdict judgeRelNodes(RelNode gold, RelNode pred) {
    return evaluator.evaluate(Pair.ofRelNodes(gold, pred)).verdict();
  }

  @Test
  void keepsOrderBelowProjectFilterAndLimit() {
    List<UnaryOperator<RelBuilder>> consumers =
        List.of(
            input -> input.project(input.field("age")),
            input -> input.filter(input.isNotNull(input.field("age"))),
            input -> input.project(input.field("age")).limit(0, 1).distinct());
    for (UnaryOperator<RelBuilder> consumer : consumers) {
      RelNode ascending = consumer.apply(projectIdAndAge().sort(0)).build();
      RelNode descending =
          consumer.apply(projectIdAndAge().sort(builder.desc(builder.field(0)))).build();

      assertThat(judgeRelNodes(ascending, descending)).isEqualTo(Verdict.DIFFERENT);
    }
  }

  private RelBuilder projectIdAndAge() {
    return scanPerson().project(builder.field("id"), builder.field("age"));
  }

  @Test
  void aliasDoesNotCaptureSortKey() {
    RelNode byId = scanPerson().sort(0).project(builder.alias(builder.field("age"), "id")).build();
    RelNode byAge = scanPerson().sort(2).project(builder.field("age")).build();

    assertThat(judgeRelNodes(byId, byAge)).isEqualTo(Verdict.DIFFERENT);
    assertThat(judgeRelNodes(byId, scanPerson().sort(0).project(builder.field("age")).build()))
        .isEqualTo(Verdict.EQUIVALENT);
  }

  @Test
  void keepsApproximateCountAndDecimalLiteral() {
    RelNode approximate =
        scanPerson()
            .aggregate(
                builder.groupKey(), builder.count(builder.field(2)).distinct().approximate(true))
            .build();
    RelNode decimal =
        scanPerson().project(builder.cast(builder.literal(2), SqlTypeName.DECIMAL, 5, 0)).build();

    Pair pair = Pair.ofRelNodes(decimal, approximate);

    assertThat(pair.golds().getFirst()).contains("CAST(2 AS DECIMAL(5, 0))");
    assertThat(pair.pred()).contains("APPROX_COUNT_DISTINCT");
  }

  @Test
  void acceptsItsOwnRelNodes() {
    String sql = "SELECT c, sum(b) FROM t WHERE c <> 'é東''' GROUP BY c HAVING count(*) > ";

    assertThat(evaluator.evaluate(Pair.ofRelNodes(lowerSql(sql + 1), lowerSql(sql + 1))).verdict())
        .isEqualTo(Verdict.EQUIVALENT);
    assertThat(evaluator.evaluate(Pair.ofRelNodes(lowerSql(sql + 1), lowerSql(sql + 2))).verdict())
        .isEqualTo(Verdict.DIFFERENT);
  }

  @Test
  void rejectsPlanThatCalciteCannotPrint() {
    RelNode recursion =
        lowerSql(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT i FROM n");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Pair.ofRelNodes(recursion, recursion))
        .withMessageContaining("LogicalRepeatUnion");
  }
}
