package dev.relmatch.spark;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A job that scores a table of pairs and writes a directory of JSON Lines files. */
public final class ScorePairs {
  private static final int TASKS_PER_CORE = 4;

  private ScorePairs() {}

  public static void main(String[] args) throws IOException {
    if (args.length < 2 || args.length > 3) {
      System.err.println("Usage: spark-submit relmatch-spark.jar PAIRS OUT [SCHEMAS]");
      System.exit(2);
    }
    try (SparkSession spark = SparkSession.builder().appName("relmatch").getOrCreate()) {
      Dataset<Row> pairs =
          args[0].endsWith(".jsonl") || args[0].endsWith(".json")
              ? spark.read().option("primitivesAsString", true).json(args[0])
              : spark.read().load(args[0]);
      // Spark partitions by file size, which is small relative to the CPU cost of the pairs.
      pairs = pairs.repartition(TASKS_PER_CORE * spark.sparkContext().defaultParallelism());
      Relmatch.score(args.length == 3 ? withSchemas(pairs, args[2]) : pairs).write().text(args[1]);
    }
  }

  /**
   * Fills each missing {@code schema} value from {@code <db_id>.sql} in {@code schemaDirectory}.
   */
  private static Dataset<Row> withSchemas(Dataset<Row> pairs, String schemaDirectory) {
    Dataset<Row> schemaFiles =
        pairs
            .sparkSession()
            .read()
            .format("binaryFile")
            .option("pathGlobFilter", "*.sql")
            .load(schemaDirectory)
            .select(
                expr("regexp_extract(path, '([^/]*)[.]sql$', 1)").as("db_id"),
                col("content").cast("string").as("file_ddl"));
    Column ddl =
        List.of(pairs.columns()).contains("schema")
            ? coalesce(col("schema"), col("file_ddl"))
            : col("file_ddl");
    return pairs.join(broadcast(schemaFiles), "db_id", "left").withColumn("schema", ddl);
  }
}
