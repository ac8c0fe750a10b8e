package dev.relmatch.exec.jdbc;

import com.google.common.base.Throwables;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/**
 * Connects with the default of MySQL's own client, {@code PREFERRED}: unverified TLS if the server
 * offers it, unless the URL says otherwise. The MariaDB driver has no such mode.
 */
final class MysqlTlsConnector {
  private static final String SSL_MODE = "sslMode";
  private static final String PREFERRED = "preferred";

  private MysqlTlsConnector() {}

  static Connection connect(JdbcUrl url, Properties properties) throws SQLException {
    String mode = resolveSslMode(url);
    if (!mode.equals(PREFERRED)) {
      return connectWithMode(url, properties, mode);
    }
    try {
      return connectWithMode(url, properties, "trust");
    } catch (SQLException failure) {
      if (!isTlsUnavailable(failure)) {
        throw failure;
      }
      return connectWithMode(url, properties, "disable");
    }
  }

  /** Also interprets the older TLS parameters of the MariaDB driver and of MySQL Connector/J. */
  static String resolveSslMode(JdbcUrl url) {
    if (!url.getParameter(SSL_MODE).isEmpty()) {
      return url.getParameter(SSL_MODE);
    } else if (isEnabled(url, "useSsl")) {
      // The driver relaxes this mode for trustServerCertificate and disableSslHostnameVerification.
      return "verify-full";
    } else if (hasAnyParameter(url, "useSsl", "localSocket", "pipe")) {
      return "disable";
    } else if (hasAnyParameter(url, "serverSslCert", "trustStore", "trustCertificateKeyStoreUrl")
        || isEnabled(url, "verifyServerCertificate")) {
      return "verify-ca";
    }
    return isEnabled(url, "requireSsl") ? "trust" : PREFERRED;
  }

  private static boolean isEnabled(JdbcUrl url, String name) {
    return url.getParameter(name).matches("true|1");
  }

  private static boolean hasAnyParameter(JdbcUrl url, String... names) {
    return Stream.of(names).anyMatch(name -> !url.getParameter(name).isEmpty());
  }

  private static Connection connectWithMode(JdbcUrl url, Properties properties, String mode)
      throws SQLException {
    properties.setProperty(SSL_MODE, mode);
    return url.removeParameter(SSL_MODE).connect(properties);
  }

  /** Whether the server has no TLS, or only versions that the JDK has disabled. */
  private static boolean isTlsUnavailable(SQLException failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause ->
            cause instanceof SSLException
                || String.valueOf(cause.getMessage()).contains("ssl not enabled in the server"));
  }
}
