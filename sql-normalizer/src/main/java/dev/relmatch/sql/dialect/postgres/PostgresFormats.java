package dev.relmatch.sql.dialect.postgres;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import dev.relmatch.sql.value.Arguments;
import dev.relmatch.sql.value.NotModelledException;
import dev.relmatch.sql.value.UnknownValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The template patterns of TO_CHAR, TO_DATE and TO_TIMESTAMP. */
final class PostgresFormats {
  /** Longer patterns come first; the lookaheads exclude patterns that begin like these. */
  private static final String FIELDS =
      "YYYY|IYYY|YY|MONTH|MON|MM|MI|DAY|DY|DDD|DD|D|ID(?!DD)|IW|WW|Q|HH24|HH12|HH|SS(?!SS)|AM|PM";

  private static final Pattern DATE_TOKEN =
      Pattern.compile(
          "\\G(?:(?<fill>FM|fm)?(?<field>"
              + FIELDS
              + "|"
              + Ascii.toLowerCase(FIELDS)
              + "|Month|Mon|Day|Dy)"
              + "|\"(?<quoted>[^\"\\\\]*)\"|(?<literal>[-/:.,_ ()0-9]))");
  private static final Pattern NUMBER_TEMPLATE =
      Pattern.compile(
          "(?<fill>FM)?(?<integer>[90](?:[90]|,[90]){0,20})(?:\\.(?<fraction>[90]{1,9}))?(?<suffix>%?)");
  private static final int NAME_WIDTH = 9;
  private static final List<String> PARSED_FIELDS = List.of("YYYY", "MM", "DD", "HH24", "MI", "SS");

  private PostgresFormats() {}

  static Object formatDateTime(Arguments arguments) {
    LocalDateTime dateTime = arguments.getDateTime(0);
    String template = arguments.getText(1);
    StringBuilder text = new StringBuilder();
    int end = -1;
    for (Matcher token = DATE_TOKEN.matcher(template); token.find(); end = token.end()) {
      String field = token.group("field");
      text.append(
          field == null
              ? getLiteral(token)
              : formatField(dateTime, field, token.group("fill") == null));
    }
    return end == template.length() ? text.toString() : UnknownValue.INSTANCE;
  }

  private static String getLiteral(Matcher token) {
    return Objects.requireNonNullElse(token.group("quoted"), token.group());
  }

  private static String formatField(LocalDateTime dateTime, String field, boolean isPadded) {
    String pattern =
        switch (Ascii.toUpperCase(field)) {
          case "MONTH" -> "MMMM";
          case "MON" -> "MMM";
          case "DAY" -> "EEEE";
          case "DY" -> "EEE";
          default -> null;
        };
    if (pattern != null) {
      String name = DateTimeFormatter.ofPattern(pattern, Locale.US).format(dateTime);
      return applyCase(
          isPadded && pattern.length() == 4 ? Strings.padEnd(name, NAME_WIDTH, ' ') : name, field);
    }
    int width = isPadded ? 2 : 1;
    return switch (Ascii.toUpperCase(field)) {
      case "AM", "PM" -> applyCase(dateTime.getHour() < 12 ? "am" : "pm", field);
      case "YYYY" -> padNumber(dateTime.getYear(), isPadded ? 4 : 1);
      case "IYYY" -> padNumber(dateTime.get(IsoFields.WEEK_BASED_YEAR), isPadded ? 4 : 1);
      case "YY" -> padNumber(dateTime.getYear() % 100, width);
      case "Q" -> padNumber(dateTime.get(IsoFields.QUARTER_OF_YEAR), 1);
      case "MM" -> padNumber(dateTime.getMonthValue(), width);
      case "IW" -> padNumber(dateTime.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), width);
      case "WW" -> padNumber(dateTime.get(ChronoField.ALIGNED_WEEK_OF_YEAR), width);
      case "DDD" -> padNumber(dateTime.getDayOfYear(), isPadded ? 3 : 1);
      case "DD" -> padNumber(dateTime.getDayOfMonth(), width);
      case "D" -> padNumber(dateTime.getDayOfWeek().getValue() % 7 + 1, 1);
      case "ID" -> padNumber(dateTime.getDayOfWeek().getValue(), 1);
      case "HH24" -> padNumber(dateTime.getHour(), width);
      case "HH12", "HH" -> padNumber(dateTime.get(ChronoField.CLOCK_HOUR_OF_AMPM), width);
      case "MI" -> padNumber(dateTime.getMinute(), width);
      default -> padNumber(dateTime.getSecond(), width);
    };
  }

  private static String padNumber(int number, int width) {
    return Strings.padStart(Integer.toString(number), width, '0');
  }

  /** Gives the capitalized {@code name} the case in which {@code field} is written. */
  private static String applyCase(String name, String field) {
    if (Ascii.isLowerCase(field.charAt(0))) {
      return Ascii.toLowerCase(name);
    }
    return Ascii.isUpperCase(field.charAt(1)) ? Ascii.toUpperCase(name) : name;
  }

  /** Parses text whose separators are exactly those of a template with a four-digit year. */
  static LocalDateTime parseDateTime(Arguments arguments) {
    String template = arguments.getText(1);
    StringBuilder regex = new StringBuilder();
    List<String> fields = new ArrayList<>();
    int end = -1;
    for (Matcher token = DATE_TOKEN.matcher(template); token.find(); end = token.end()) {
      if (token.group("field") == null) {
        requireModelled(token.group().matches("[-/:., ]"), "this separator in a date format");
        regex.append(Pattern.quote(token.group()));
        continue;
      }
      String name = Ascii.toUpperCase(token.group());
      String field = name.startsWith("MON") ? "MM" : name;
      requireModelled(
          PARSED_FIELDS.contains(field) && !fields.contains(field), "this field in a date format");
      fields.add(field);
      boolean isDelimited =
          token.end() == template.length() || !Character.isLetter(template.charAt(token.end()));
      regex.append(
          switch (name) {
            case "YYYY" -> "([1-9]\\d{3})";
            case "MON" -> "([A-Za-z]{3})";
            case "MONTH" -> "([A-Za-z]{3,9}+)";
            default -> isDelimited ? "(\\d\\d?)" : "(\\d\\d)";
          });
    }
    Matcher match = Pattern.compile(regex.toString()).matcher(arguments.getText(0));
    requireModelled(
        end == template.length() && fields.contains("YYYY") && match.matches(),
        "a date in this format");
    int[] values = {0, 1, 1, 0, 0, 0};
    for (int index = 0; index < fields.size(); index++) {
      String text = match.group(index + 1);
      Integer number = Ints.tryParse(text);
      values[PARSED_FIELDS.indexOf(fields.get(index))] =
          number != null ? number : parseMonth(text, Ascii.toUpperCase(template).contains("MONTH"));
    }
    return LocalDateTime.of(values[0], values[1], values[2], values[3], values[4], values[5]);
  }

  private static int parseMonth(String name, boolean isFullName) {
    return Stream.of(Month.values())
        .filter(month ->
            Ascii.equalsIgnoreCase(name, isFullName ? month.name() : month.name().substring(0, 3)))
        .findFirst()
        .orElseThrow(() -> new NotModelledException("this month name"))
        .getValue();
  }

  /** Formats a number whose template has digits, commas, a point and a percent sign. */
  static Object formatNumber(Arguments arguments) {
    Matcher template = NUMBER_TEMPLATE.matcher(arguments.getText(1));
    if (!template.matches() || arguments.get(0) instanceof Double) {
      return UnknownValue.INSTANCE;
    }
    String integerTemplate = template.group("integer");
    String fractionTemplate = Strings.nullToEmpty(template.group("fraction"));
    BigDecimal rounded =
        arguments.getDecimal(0).setScale(fractionTemplate.length(), RoundingMode.HALF_UP);
    String digits = rounded.abs().toBigInteger().toString();
    String digitTemplate = integerTemplate.replace(",", "");
    int firstZeroIndex = digitTemplate.indexOf('0');
    if (digits.length() > digitTemplate.length()
        || (digits.equals("0") && firstZeroIndex < 0 && !fractionTemplate.isEmpty())) {
      return UnknownValue.INSTANCE;
    }
    StringBuilder text =
        new StringBuilder(
                Strings.padStart(
                    digits, firstZeroIndex < 0 ? 0 : digitTemplate.length() - firstZeroIndex, '0'))
            .reverse();
    for (int index = 0; index < text.length(); index++) {
      if (integerTemplate.charAt(integerTemplate.length() - 1 - index) == ',') {
        text.insert(index, ',');
      }
    }
    String integer = text.append(rounded.signum() < 0 ? "-" : "").reverse().toString();
    String fraction =
        fractionTemplate.isEmpty() ? "" : rounded.toPlainString().replaceFirst(".*\\.", ".");
    if (template.group("fill") == null) {
      return Strings.padStart(integer, integerTemplate.length() + 1, ' ')
          + fraction
          + template.group("suffix");
    }
    String significantFraction = CharMatcher.is('0').trimTrailingFrom(fraction);
    return integer
        + (fraction.isEmpty()
            ? ""
            : Strings.padEnd(significantFraction, fractionTemplate.lastIndexOf('0') + 2, '0'))
        + template.group("suffix");
  }
}
