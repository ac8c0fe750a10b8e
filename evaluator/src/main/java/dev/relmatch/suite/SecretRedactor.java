package dev.relmatch.suite;

import dev.relmatch.exec.jdbc.JdbcUrl;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Redacts passwords and keys from messages and run directories. */
public final class SecretRedactor {
  private static final String MASK = "***";
  private static final String SECRET_NAME_REGEX = "(?:password|passwd|pwd|secret|token|key)";
  private static final Pattern URL = Pattern.compile("(jdbc:|\\b[a-z]{1,20}://)\\S*[^\\s',.]");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(" + SECRET_NAME_REGEX + "=)[^\\s']+", Pattern.CASE_INSENSITIVE);

  private SecretRedactor() {}

  /**
   * Removes the user info and query of each URL in {@code text}, and masks assignments such as
   * password=.
   */
  public static String redact(String text) {
    String redacted =
        URL.matcher(text).replaceAll(url -> Matcher.quoteReplacement(redact("", url.group())));
    return ASSIGNMENT.matcher(redacted).replaceAll("$1" + MASK);
  }

  /**
   * Returns the redacted {@code value} of the option {@code name}, for storage. A secret may
   * contain spaces.
   */
  public static String redact(String name, String value) {
    if (ASSIGNMENT.matcher(name + "=x").find()) {
      return MASK;
    } else if (DatabaseFileLocator.isUrl(value)) {
      return JdbcUrl.redactUrl(value);
    }
    // A URL's query and parameters may contain credentials.
    if (!value.contains("://")) {
      return value;
    }
    String address = value.replaceFirst("(?s)[?;].*", "");
    // An @ after the ? may terminate a password that contains a question mark.
    return value.indexOf('@', address.length()) >= 0
        ? value.substring(0, value.indexOf(':') + 1) + MASK
        : address.replaceFirst("(?s)://.*@", "://");
  }
}
