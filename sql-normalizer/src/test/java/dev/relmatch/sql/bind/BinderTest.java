package dev.relmatch.sql.bind;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.relmatch.sql.PlanningException;
import dev.relmatch.sql.canonical.Canonical;
import dev.relmatch.sql.canonical.Normalizer;
import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.Dialects;
import dev.relmatch.sql.function.FunctionDefinition;
import dev.relmatch.sql.plan.Expr;
import dev.relmatch.sql.plan.Exprs;
import dev.relmatch.sql.plan.Op;
import dev.relmatch.sql.plan.Plan;
import dev.relmatch.sql.plan.Plans;
import dev.relmatch.sql.plan.Query;
import dev.relmatch.sql.plan.Select;
import dev.relmatch.sql.plan.Type;
import dev.relmatch.sql.plan.Type.ArrayType;
import dev.relmatch.sql.print.SqlPrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BinderTest {
  private static final Planner SQLITE = BinderFixtures.createPlanner("sqlite");

  @Test
  void bindsChecksOverSourceZero() {
    assertThat(SQLITE.getChecks(SQLITE.getSchema().table("a").orElseThrow()))
        .hasSize(2)
        .contains(
            Exprs.createPredicate(
                Op.NE, new Expr.ColumnRef(0, 2, Type.TEXT), Expr.Literal.of("1")));
  }

  @Test
  void assignsUniqueSourceIdsToSubqueryCopies() {
    Select root =
        SQLITE
            .bind("SELECT (SELECT max(y) FROM e) AS w FROM a WHERE w IN (1, 2) ORDER BY w")
            .root();
    List<Integer> ids = new ArrayList<>();
    Plans.visit(
        root,
        plan -> {
          if (plan instanceof Select select) {
            select.sources().forEach(source -> ids.add(source.id()));
          }
        },
        _ -> {});
    assertThat(ids).containsExactlyInAnyOrder(1, 2, 3, 4, 5);
  }

  @Test
  void preservesWideningFloatCast() {
    assertThat(Dialects.named("postgres").getSemantics().isValuePreservingCast("double", Type.REAL))
        .isFalse();
    assertThat(
            PlanCase.formatBindResult(
                BinderFixtures.createPlanner("postgres"), "SELECT r::float8, w::float8 FROM t"))
        .isEqualTo("CAST:double(t.r), t.w FROM t [REAL, REAL]");
  }

  @Test
  void marksQueryOrderedOnlyForTopLevelOrderBy() {
    assertThat(SQLITE.bind("WITH w AS (SELECT 1) SELECT * FROM w ORDER BY 1").ordered()).isTrue();
    assertThat(SQLITE.bind("SELECT * FROM (SELECT x FROM a ORDER BY x) LIMIT 1").ordered())
        .isFalse();
  }

  @Test
  void derivesColumnNamesPerDialect() {
    String sql = "SELECT k AS \"Key\", max(x), k + 1, CAST(k AS text) FROM a GROUP BY k";
    assertThat(BinderFixtures.createPlanner("postgres").bind(sql).columnNames())
        .containsExactly("key", "max", "?column?", "k");
    assertThat(BinderFixtures.createPlanner("ansi").bind(sql).columnNames())
        .containsExactly("key", "?column?", "?column?", "?column?");
  }

  @Test
  void rejectsExponentiallyGrowingPlans() {

    assertTooLarge(SQLITE, "SELECT " + "nullif(".repeat(60) + "x" + ", 1)".repeat(60) + " FROM a");
    assertTooLarge(
        SQLITE, "SELECT " + "(".repeat(60) + "x" + " BETWEEN 1 AND 2)".repeat(60) + " FROM a");
    assertTooLarge(SQLITE, "SELECT " + "(".repeat(60) + "x" + " IN (1, 2))".repeat(60) + " FROM a");
    assertTooLarge(
        BinderFixtures.createPlanner("clickhouse"),
        "SELECT 1 AS c0"
            + concatenateFragments(60, i -> ", c%s + c%s AS c%s".formatted(i, i, i + 1)));
    assertTooLarge(
        BinderFixtures.createPlanner("clickhouse"),
        "SELECT " + "(".repeat(60) + "x" + " IN (SELECT 1))".repeat(60) + " FROM a");
    assertTooLarge(
        BinderFixtures.createPlanner("mysql"),
        "SELECT " + "(SELECT avg(x + ".repeat(40) + "1" + ") FROM a)".repeat(40));
    assertTooLarge(
        BinderFixtures.createPlanner("postgres"),
        "SELECT 1 FROM a GROUP BY CUBE (x" + concatenateFragments(40, i -> ", x + " + i) + ")");
  }

  @Test
  void rejectsPlansExceedingLimitsAfterFlattening() {
    assertTooLarge(
        SQLITE,
        "WITH c0 AS (SELECT x FROM a)"
            + concatenateFragments(
                40, i -> ", c%s AS (SELECT x + x AS x FROM c%s)".formatted(i + 1, i))
            + " SELECT x FROM c40");
  }

  @Test
  void sharesCtesThatAreTooLargeToInline() {
    for (int levelCount : new int[] {9, 30, 60}) {
      Query query = SQLITE.bind(createDoublingChain(levelCount, "x > 1"));
      List<Plan> scans = new ArrayList<>();
      Plans.visit(
          query.root(),
          plan -> {
            if (plan instanceof Plan.Scan) {
              scans.add(plan);
            }
          },
          _ -> {});

      assertThat(scans).hasSize(1);
      assertThat(SqlPrinter.toReadableSql(query))
          .startsWith("WITH c0_")
          .hasSizeLessThan(200 * levelCount);
    }
  }

  @Test
  void provesSharedCtesOnlyIfTheirDefinitionsAreEquivalent() {
    Normalizer normalizer = new Normalizer(SQLITE);
    Function<String, Canonical> normalize =
        filter -> normalizer.normalize(SQLITE.bind(createDoublingChain(30, filter)));

    assertThat(normalizer.prove(normalize.apply("x > 1"), normalize.apply("NOT (1 >= x)"), true))
        .isPresent();
    assertThat(normalizer.prove(normalize.apply("x > 1"), normalize.apply("x >= 1"), true))
        .isEmpty();
  }

  private static String createDoublingChain(int levelCount, String filter) {
    return "WITH c0 AS (SELECT x FROM a WHERE "
        + filter
        + ")"
        + concatenateFragments(
            levelCount,
            i -> ", c%s AS (SELECT p.x FROM c%s p, c%s q WHERE p.x = q.x)".formatted(i + 1, i, i))
        + " SELECT x FROM c"
        + levelCount;
  }

  @Test
  void bindsLambdasUpToTheNamesOfTheirParameters() {
    Planner spark = BinderFixtures.createPlanner("spark");
    Query query = spark.bind("SELECT f(x, p -> g(p, q -> q + p + x)) FROM a");

    assertThat(spark.bind("SELECT f(x, u -> g(u, v -> v + u + x)) FROM a").root())
        .isEqualTo(query.root());
    assertThat(spark.bind("SELECT f(x, u -> g(u, v -> u + v + x)) FROM a").root())
        .isNotEqualTo(query.root());
  }

  @Test
  void typesAndProvesAFunctionFromItsDefinitionAlone() {
    FunctionDefinition transform =
        FunctionDefinition.scalar("mapArray")
            .caseSensitive()
            .takes(Type.ANY, Type.ANY)
            .lambda(1, types -> List.of(((ArrayType) types.getFirst()).element()))
            .returns(types -> new ArrayType(types.getLast()));
    Dialect dialect =
        Dialects.named("spark")
            .derive("extended")
            .modifyFunctions(catalog -> catalog.add(List.of(transform)))
            .build();
    Planner planner =
        new Planner(SchemaReader.read("CREATE TABLE t (a ARRAY<BIGINT>, b INT)", dialect));
    Normalizer normalizer = new Normalizer(planner);
    Function<String, Canonical> normalize =
        clauses -> normalizer.normalize(planner.bind("SELECT mapArray(a, " + clauses));
    Canonical gold = normalize.apply("x -> x + b) FROM t WHERE b > 1");

    assertThat(gold.query().root().types()).containsExactly(new ArrayType(Type.BIGINT));
    assertThat(normalizer.prove(gold, normalize.apply("y -> y + b) FROM t WHERE 1 < b"), true))
        .isPresent();
    assertThat(normalizer.prove(gold, normalize.apply("b -> b + b) FROM t WHERE b > 1"), true))
        .isEmpty();
    assertThat(planner.bind("SELECT maparray(a, x -> x) FROM t").root().types())
        .containsExactly(Type.ANY);
  }

  @Test
  void rejectsDeepCteChains() {
    assertTooLarge(
        SQLITE,
        "WITH c0 AS (SELECT 1)"
            + concatenateFragments(1000, i -> ", c%s AS (SELECT * FROM c%s)".formatted(i + 1, i))
            + " SELECT * FROM c1000");
  }

  @Test
  void rejectsMutuallyRecursiveViews() {
    Planner planner =
        new Planner(
            SchemaReader.read(
                "CREATE TABLE t (x); CREATE VIEW p AS SELECT * FROM q; CREATE VIEW q AS SELECT * FROM p;"));
    assertTooLarge(planner, "SELECT * FROM p");
  }

  @Test
  void bindsLongInList() {
    Select root =
        SQLITE
            .bind(
                "SELECT 1 FROM a WHERE x IN (-1"
                    + concatenateFragments(10_000, i -> ", " + i)
                    + ")")
            .root();
    assertThat(Exprs.getChildren(root.where().getFirst())).hasSize(10_001);
  }

  private static String concatenateFragments(int count, IntFunction<String> fragmentFactory) {
    return IntStream.range(0, count).mapToObj(fragmentFactory).collect(joining());
  }

  private static void assertTooLarge(Planner planner, String sql) {
    assertThatExceptionOfType(PlanningException.class)
        .isThrownBy(() -> planner.bind(sql))
        .extracting(PlanningException::getKind)
        .isEqualTo(PlanningException.Kind.TOO_LARGE);
  }
}
