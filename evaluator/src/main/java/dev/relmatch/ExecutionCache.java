package dev.relmatch;

import dev.relmatch.exec.Blob;
import dev.relmatch.exec.Database;
import dev.relmatch.exec.Outcome;
import dev.relmatch.exec.Rows;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** LRU cache of query results from users' databases, shared by metrics and pairs. */
final class ExecutionCache {
  private static final long MAX_VALUES = 1_000_000;
  private static final int MAX_RESULTS = 1024;

  /** The gold and pred results of the current pair are never evicted, regardless of size. */
  private static final int MIN_RESULTS = 2;

  private record Key(Database database, String sql) {}

  private record Execution(Outcome outcome, Duration timeout) {
    boolean isReusableFor(Duration requestedTimeout) {
      return !(outcome instanceof Outcome.Failure failure
          && failure.cause() == Outcome.Cause.TIME_LIMIT
          && requestedTimeout.compareTo(timeout) > 0);
    }

    /** Returns the cache weight: 1 per value, plus 1 per 32 characters of a string or blob. */
    long countValues() {
      long valueCount = 0;
      if (outcome instanceof Rows rows) {
        for (List<?> row : rows.rows()) {
          for (Object value : row) {
            valueCount += value instanceof String text ? 1 + text.length() / 32 : 1;
            valueCount += value instanceof Blob blob ? blob.hex().length() / 32 : 0;
          }
        }
      }
      return valueCount;
    }
  }

  private final Map<Key, Execution> entries = new LinkedHashMap<>(16, 0.75f, true);
  private long cachedValueCount;

  Outcome runQuery(Database database, String sql, Duration timeout) {
    Key key = new Key(database, sql);
    Execution cached = entries.get(key);
    if (cached != null && cached.isReusableFor(timeout)) {
      return cached.outcome;
    }
    Execution execution = new Execution(database.run(sql, timeout), timeout);
    entries.put(key, execution);
    cachedValueCount += execution.countValues();
    Iterator<Execution> lruIterator = entries.values().iterator();
    while (entries.size() > MIN_RESULTS
        && (cachedValueCount > MAX_VALUES || entries.size() > MAX_RESULTS)) {
      cachedValueCount -= lruIterator.next().countValues();
      lruIterator.remove();
    }
    return execution.outcome;
  }
}
