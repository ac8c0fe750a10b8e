package dev.relmatch.serve;

import org.eclipse.jetty.http.HttpStatus;

/** Rejects a request with an HTTP status. The message is sent to the client. */
final class HttpStatusException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  HttpStatusException(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  static HttpStatusException createBadRequest(String message) {
    return new HttpStatusException(HttpStatus.BAD_REQUEST_400, message);
  }

  int getStatus() {
    return status;
  }
}
