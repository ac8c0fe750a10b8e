package dev.relmatch.spark;

import java.io.IOException;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/** Calls the SQL function and {@code Relmatch.score} on a pairs file, as a user's own job would. */
public final class FunctionJob {
  private FunctionJob() {}

  public static void main(String[] args) throws IOException {
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      Relmatch.register(spark);
      spark.read().json(args[0]).repartition(2).createOrReplaceTempView("pairs");
      spark.conf().set("spark.relmatch.columnOrder", true);
      // An RDD action runs outside a SQL execution, so Spark propagates no settings to its tasks.
      spark
          .sql("SELECT relmatch(schema, gold, pred, NULL) FROM pairs")
          .as(Encoders.STRING())
          .union(Relmatch.score(spark.table("pairs")))
          .javaRDD()
          .saveAsTextFile(args[1]);
    }
  }
}
