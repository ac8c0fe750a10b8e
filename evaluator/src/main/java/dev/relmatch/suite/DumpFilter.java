package dev.relmatch.suite;

import dev.relmatch.sql.ddl.SchemaReader;
import dev.relmatch.sql.dialect.Dialect;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes the rows from a dump, so that they reach no run directory, report or prompt. */
final class DumpFilter {
  /** The second alternative is how pg_dump writes large objects and sampled column values. */
  private static final String DATA_KEYWORDS =
      "(?i)\\b(?<!\\bon )((insert|replace|copy|update|merge|delete)\\s"
          + "|select (\\* from )?pg_catalog\\.(lowrite|pg_restore_attribute_stats)\\()";

  private static final Pattern DATA_KEYWORD = Pattern.compile(DATA_KEYWORDS);

  /** A write to the system catalog, as for a virtual table in SQLite's dump, changes the schema. */
  private static final Pattern DATA_STATEMENT =
      Pattern.compile(
          DATA_KEYWORDS
              + "(?!\\s*+((into|from)\\s++)?\"?"
              + "(sqlite_(master|schema)|pg_(catalog|attribute|constraint|index))\\b)");

  private static final Pattern INLINE_COPY = Pattern.compile("(?is)copy\\s.*\\bfrom\\s+stdin\\b");
  private static final Pattern COPY_END = Pattern.compile("(?m)^\\\\\\.$\\R?|\\z");
  private static final Pattern TERMINATOR = Pattern.compile("\\s*+;?[ \\t]*+\\R?");

  private DumpFilter() {}

  /** Returns {@code dump} without its data statements and the rows that follow COPY. */
  static String removeRows(String dump, Dialect dialect) {
    if (!DATA_KEYWORD.matcher(dump).find()) {
      return dump;
    }
    StringBuilder ddl = new StringBuilder();
    int copiedOffset = 0;
    int searchOffset = 0;
    for (String statement : SchemaReader.statements(dump, dialect)) {
      int start = dump.indexOf(statement, searchOffset);
      if (start < 0) {
        continue;
      }
      searchOffset = start + statement.length();
      if (DATA_STATEMENT.matcher(statement).lookingAt()) {
        Matcher end =
            (INLINE_COPY.matcher(statement).lookingAt() ? COPY_END : TERMINATOR).matcher(dump);
        searchOffset = end.find(searchOffset) ? end.end() : dump.length();
        ddl.append(dump, copiedOffset, start);
        copiedOffset = searchOffset;
      }
    }
    return ddl.append(dump, copiedOffset, dump.length()).toString();
  }
}
