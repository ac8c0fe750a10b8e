package dev.relmatch.context;

import dev.relmatch.context.VariableSubstitutor.Usage;
import dev.relmatch.sql.schema.Schema;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Chooses the values under which the witness search runs variables that have none. */
final class SampleValues {
  private static final Pattern DATE_NAME =
      Pattern.compile("(?i)date|(?<!_)day$|time|(^|_)(ds|dt|pt|day)($|_)");
  private static final Pattern COMPACT_DATE = Pattern.compile("yyyyMMdd|%Y%m%d|\\b20\\d{6}\\b");
  private static final int DAYS_BETWEEN_SAMPLES = 10;

  private SampleValues() {}

  /**
   * Returns distinct values that ascend in order of appearance, so that a range between two
   * variables is not empty, and that do not occur in {@code sql}.
   */
  static Map<String, String> chooseValues(Map<String, Usage> variables, String sql, Schema schema) {
    boolean usesCompactDates =
        COMPACT_DATE.matcher(sql).find()
            || schema.tables().stream()
                .filter(table -> sql.contains(table.path().getLast()))
                .flatMap(table -> table.checks().stream())
                .anyMatch(check -> check.contains("yyyyMMdd"));
    LocalDate date = LocalDate.of(2023, 5, 10);
    while (date.getYear() > 2000 && sql.contains(Integer.toString(date.getYear()))) {
      date = date.minusYears(1);
    }
    int number = 2;
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, Usage> variable : variables.entrySet()) {
      String name = variable.getKey().replaceFirst("_nodash$", "");
      if (values.containsKey(name)) {
        continue;
      }
      if (DATE_NAME.matcher(name).find()) {
        boolean isCompact =
            name.equals(variable.getKey())
                && (usesCompactDates || variable.getValue() == Usage.BARE_TEMPLATE);
        String text = isCompact ? date.toString().replace("-", "") : date.toString();
        boolean needsQuotes =
            variable.getValue() == Usage.BARE_TEMPLATE
                && name.equals(variable.getKey())
                && !readsIntegerDate(sql, schema);
        values.put(name, needsQuotes ? "'" + text + "'" : text);
        date = date.plusDays(DAYS_BETWEEN_SAMPLES);
      } else {
        do {
          number++;
        } while (number < 100 && sql.contains(Integer.toString(number)));
        values.put(name, Integer.toString(number));
      }
    }
    return values;
  }

  private static boolean readsIntegerDate(String sql, Schema schema) {
    return schema.tables().stream()
        .flatMap(table -> table.columns().stream())
        .anyMatch(column ->
            column.type().isInteger()
                && DATE_NAME.matcher(column.name()).find()
                && sql.contains(column.name()));
  }
}
