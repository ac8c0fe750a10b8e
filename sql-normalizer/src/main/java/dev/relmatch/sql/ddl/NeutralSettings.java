package dev.relmatch.sql.ddl;

import java.util.regex.Pattern;

/** The session settings that change no query's result. */
public final class NeutralSettings {
  private static final Pattern NAME_PREFIXES =
      Pattern.compile(
          "allow_|max_(threads|memory|execution|insert|block|partitions|query|bytes|parallel)|min_|log_"
              + "|send_|async_|insert_|mutations_|alter_|database_|distributed_ddl|(in|out)put_format"
              + "|relmatch\\.|hivevar|mapred|tez\\.|spark\\.(?!sql\\.)"
              + "|hive\\.(exec|merge|vectorized|stats|auto|cli|txn|support\\.conc|map\\.aggr|mapred)"
              + "|spark\\.sql\\.(shuffle|adaptive|auto|files|sources|cbo|warehouse)"
              + "|(statement|lock)_timeout|work_mem|application_name|jit"
              + "|enable_(\\w*scan|\\w*join|nestloop|hashagg|sort)$");

  private NeutralSettings() {}

  /** Whether the setting of the lower-case {@code name} is known to be neutral. */
  public static boolean isNeutral(String name) {
    return NAME_PREFIXES.matcher(name).lookingAt();
  }
}
