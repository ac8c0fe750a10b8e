package dev.relmatch.exec.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.relmatch.sql.dialect.Dialect;
import dev.relmatch.sql.dialect.Dialects;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDBC URL, which may contain a password. */
public final class JdbcUrl {
  private static final Pattern SCHEME = Pattern.compile("(?i)jdbc:([a-z0-9]+):(?:[a-z]+:)?(?://)?");
  private static final Pattern SECRET =
      Pattern.compile("(?i)[?&;(,]([\\w.]*(?:pass|pwd|secret|token|key)[\\w.]*)=([^&]*)");
  private static final Pattern CREDENTIALS =
      Pattern.compile("(?is)jdbc:[a-z0-9:]+//([^:/?;]*):(.*)@(?=[\\w.\\[\\]:,-]+(?:/[^@]*)?$)");
  private static final Pattern FIRST_PARAMETER = Pattern.compile("[?;&(][\\w.]+=");
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(?:[\\w.-]+|\\[[\\p{XDigit}:]+])(?::\\d{1,5})?,?)*(?:/[\\w.$-]*)?:?");

  private final String url;
  private final String urlWithoutCredentials;
  private final Properties credentials = new Properties();
  private final List<String> secrets = new ArrayList<>();

  JdbcUrl(String url) {
    this.url = url;
    Matcher credentialsMatcher = CREDENTIALS.matcher(url).region(0, findAddressEnd(url));
    if (credentialsMatcher.lookingAt()) {
      credentials.setProperty("user", decodePercentEscapes(credentialsMatcher.group(1)));
      credentials.setProperty("password", decodePercentEscapes(credentialsMatcher.group(2)));
      addSecret(credentialsMatcher.group(2));
      urlWithoutCredentials =
          url.substring(0, credentialsMatcher.start(1)) + url.substring(credentialsMatcher.end());
    } else {
      urlWithoutCredentials = url;
    }
    for (Matcher secret = SECRET.matcher(url); secret.find(); ) {
      addSecret(secret.group(2));
      addSecret(secret.group(2).replaceFirst("[;)].*", ""));
    }
    secrets.sort(Comparator.comparingInt(String::length).reversed());
  }

  /** The dialect of the URL's engine, if supported. Opens no connection. */
  public static Optional<Dialect> findDialect(String url) {
    return Dialects.findByJdbcScheme(new JdbcUrl(url).getScheme());
  }

  /**
   * Returns only the engine, host and database of {@code url}, omitting anything that could be a
   * secret.
   */
  public static String redactUrl(String url) {
    return new JdbcUrl(url).toString();
  }

  String getScheme() {
    Matcher scheme = SCHEME.matcher(url);
    return scheme.lookingAt() ? Ascii.toLowerCase(scheme.group(1)) : "";
  }

  /** Returns the lower-cased value of the query parameter {@code name}; empty if it is absent. */
  String getParameter(String name) {
    Matcher parameter =
        Pattern.compile("(?i)[?&]" + name + "=([^&]*)").matcher(urlWithoutCredentials);
    return parameter.find() ? Ascii.toLowerCase(parameter.group(1)) : "";
  }

  JdbcUrl removeParameter(String name) {
    return new JdbcUrl(url.replaceAll("(?i)(?<=[?&])" + name + "=[^&]*&?", ""));
  }

  /** Opens a connection. Parameters in the URL override {@code defaults}. */
  Connection connect(Properties defaults) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(defaults);
    String driverUrl = url;
    if (List.of("postgresql", "mysql", "mariadb").contains(getScheme())) {
      // These drivers do not accept credentials before the host, and log any URL that they cannot
      // parse.
      if (!hasValidAddress() || (getScheme().equals("postgresql") && isDatabaseMissing())) {
        throw new SQLException("expected jdbc:" + getScheme() + "://HOST:PORT/DATABASE?user=NAME");
      }
      properties.putAll(credentials);
      driverUrl = urlWithoutCredentials;
    }
    if (getScheme().equals("mysql")) {
      driverUrl = "jdbc:mariadb" + driverUrl.substring("jdbc:mysql".length());
    }
    Driver driver;
    try {
      driver = DriverManager.getDriver(driverUrl);
    } catch (SQLException _) {
      throw new SQLException(
          "no JDBC driver accepts this URL; check it, or add the driver's jar to the class path");
    }
    try {
      return driver.connect(driverUrl, properties);
    } catch (IllegalArgumentException _) {
      throw new SQLException("the driver cannot parse this URL");
    }
  }

  private boolean isDatabaseMissing() {
    return urlWithoutCredentials.contains("://") && !getAddress().contains("/");
  }

  /** Masks the URL's secrets in a driver's {@code message}. */
  String redactSecrets(String message) {
    String redacted = message.replace(url, toString());
    for (String secret : secrets) {
      redacted = redacted.replace(secret, "***");
    }
    return redacted;
  }

  @Override
  public String toString() {
    Matcher scheme = SCHEME.matcher(urlWithoutCredentials);
    if (!scheme.lookingAt()) {
      return "the JDBC URL";
    }
    return hasValidAddress() ? scheme.group() + getAddress() : "jdbc:" + getScheme() + ":...";
  }

  private boolean hasValidAddress() {
    return getAddress().length() < 1_000 && ADDRESS.matcher(getAddress()).matches();
  }

  private String getAddress() {
    Matcher scheme = SCHEME.matcher(urlWithoutCredentials);
    int end = findAddressEnd(urlWithoutCredentials);
    return scheme.lookingAt()
        ? urlWithoutCredentials.substring(Math.min(scheme.end(), end), end)
        : "";
  }

  private static int findAddressEnd(String url) {
    Matcher parameter = FIRST_PARAMETER.matcher(url);
    return parameter.find() ? parameter.start() : url.length();
  }

  private void addSecret(String encodedSecret) {
    if (!encodedSecret.isEmpty()) {
      secrets.add(encodedSecret);
      secrets.add(decodePercentEscapes(encodedSecret));
    }
  }

  private static String decodePercentEscapes(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException _) {
      return text;
    }
  }
}
