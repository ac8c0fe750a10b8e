package dev.relmatch.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import java.security.MessageDigest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Rejects cross-origin requests and, if {@code token} is set, requests without it. */
final class AccessValidator {
  private static final String BEARER_PREFIX = "bearer ";

  private final @Nullable String token;

  AccessValidator(@Nullable String token) {
    this.token = token;
  }

  void checkOrigin(Request request) {
    // Prevents DNS rebinding: a non-loopback Host header is safe only with a token.
    if (token == null && !isLoopback(Request.getServerName(request))) {
      throw new HttpStatusException(
          HttpStatus.FORBIDDEN_403,
          "Without a token, the Host header must be localhost or 127.0.0.1");
    }
    String origin = request.getHeaders().get(HttpHeader.ORIGIN);
    String host = request.getHeaders().get(HttpHeader.HOST);
    if (origin != null
        && !Ascii.equalsIgnoreCase(origin, "http://" + host)
        && !(token != null && Ascii.equalsIgnoreCase(origin, "https://" + host))) {
      throw new HttpStatusException(
          HttpStatus.FORBIDDEN_403, "Cross-origin requests are not allowed");
    }
  }

  void checkToken(Request request) {
    if (token == null) {
      return;
    }
    String header = request.getHeaders().get(HttpHeader.AUTHORIZATION);
    if (header == null
        || !Ascii.toLowerCase(header).startsWith(BEARER_PREFIX)
        || !MessageDigest.isEqual(
            header.substring(BEARER_PREFIX.length()).strip().getBytes(UTF_8),
            token.getBytes(UTF_8))) {
      throw new HttpStatusException(
          HttpStatus.UNAUTHORIZED_401, "Send the server's token as 'Authorization: Bearer TOKEN'");
    }
  }

  /** Checks {@code host} syntactically: a lookup would depend on the untrusted DNS server. */
  private static boolean isLoopback(String host) {
    return Ascii.equalsIgnoreCase(host, "localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }
}
