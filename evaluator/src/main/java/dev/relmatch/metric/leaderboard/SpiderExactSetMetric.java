package dev.relmatch.metric.leaderboard;

import com.google.common.collect.MapMaker;
import dev.relmatch.metric.Comparison;
import dev.relmatch.metric.Metric;
import dev.relmatch.metric.Score;
import dev.relmatch.metric.leaderboard.SpiderParser.SpiderSyntaxException;
import dev.relmatch.sql.schema.Schema;
import java.util.Map;

/** Spider's exact set match without values: the same items in each clause. */
public final class SpiderExactSetMetric implements Metric {
  private final Map<Schema, SpiderColumns> columnsBySchema = new MapMaker().weakKeys().makeMap();

  @Override
  public String name() {
    return "spider-exact-set";
  }

  @Override
  public String description() {
    return "Spider's exact set match: the same items in each clause, whatever the literals";
  }

  @Override
  public boolean isLeaderboardRule() {
    return true;
  }

  @Override
  public Score score(Comparison comparison) {
    SpiderColumns columns =
        columnsBySchema.computeIfAbsent(comparison.pair().schema(), SpiderColumns::new);
    SpiderQuery gold;
    try {
      gold = SpiderParser.parse(comparison.goldText(), columns);
    } catch (SpiderSyntaxException error) {
      return Score.missing("the gold leaves Spider's grammar at " + error.getMessage());
    }
    try {
      String pred = SpiderPreprocessor.replacePlaceholders(comparison.pair().pred());
      String clause = gold.findMismatchedClause(SpiderParser.parse(pred, columns));
      return clause.isEmpty() ? Score.of(1) : Score.of(0).withNote("they differ in " + clause);
    } catch (SpiderSyntaxException error) {
      return Score.of(0)
          .withNote("the prediction leaves Spider's grammar at " + error.getMessage());
    }
  }
}
