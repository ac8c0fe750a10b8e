package dev.relmatch.serve;

import java.io.ByteArrayOutputStream;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.http.HttpStatus;
import tools.jackson.databind.JsonNode;

/** Limits the number of concurrent requests and the total size of their buffered bodies. */
final class AdmissionController {
  static final int MAX_BODY_BYTES = 8 << 20;
  private static final int MAX_BUFFERED_BYTES = 8 * MAX_BODY_BYTES;

  private final Semaphore requestPermits;
  private final Semaphore bytePermits = new Semaphore(MAX_BUFFERED_BYTES);

  AdmissionController(int maxConcurrentRequests) {
    requestPermits = new Semaphore(maxConcurrentRequests);
  }

  /**
   * Acquires a permit for one request, or throws with status 413 or 429.
   *
   * @param declaredLength the Content-Length; negative if absent
   */
  Permit acquirePermit(long declaredLength) {
    if (declaredLength > MAX_BODY_BYTES) {
      throw createPayloadTooLargeError();
    } else if (!requestPermits.tryAcquire()) {
      throw createOverloadError();
    }
    return new Permit();
  }

  private static HttpStatusException createOverloadError() {
    return new HttpStatusException(
        HttpStatus.TOO_MANY_REQUESTS_429, "The server is busy. Try again shortly");
  }

  private static HttpStatusException createPayloadTooLargeError() {
    return new HttpStatusException(
        HttpStatus.PAYLOAD_TOO_LARGE_413,
        "The request body exceeds the limit of "
            + (MAX_BODY_BYTES >> 20)
            + " MiB. Split it, or register the schema");
  }

  /** The permit of one request, held until its response is computed. */
  final class Permit implements AutoCloseable {
    private int acquiredBytes;

    private Permit() {}

    JsonNode readJson(ClientConnection client) {
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      byte[] chunk = new byte[16_384];
      for (int count = client.readBody(chunk); count >= 0; count = client.readBody(chunk)) {
        if (acquiredBytes + count > MAX_BODY_BYTES) {
          throw createPayloadTooLargeError();
        } else if (!bytePermits.tryAcquire(count)) {
          throw createOverloadError();
        }
        acquiredBytes += count;
        content.write(chunk, 0, count);
      }
      return RequestParser.parseJson(content.toByteArray());
    }

    @Override
    public void close() {
      bytePermits.release(acquiredBytes);
      requestPermits.release();
    }
  }
}
