package dev.relmatch.exec.sqlite;

import java.io.File;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Interrupts a connection on timeout, or when its sorts spill too much to disk. The progress
 * handler alone is insufficient: it runs only every few hundred steps, and steps on long values are
 * slow.
 */
final class Watchdog implements AutoCloseable {
  private static final ScheduledThreadPoolExecutor TIMER = createTimer();

  private static final long MAX_SPILL_BYTES = 2L << 30;
  private static final long POLL_INTERVAL_MILLIS = 100;

  private final RestrictedConnection connection;
  private final Future<?> timeoutTask;
  private final Future<?> diskPollTask;
  private long initialFreeBytes = -1;
  private boolean spillLimitExceeded;
  private boolean closed;

  Watchdog(RestrictedConnection connection, long timeoutNanos) {
    this.connection = connection;
    connection.setExecutionLimits(Long.MAX_VALUE, timeoutNanos);
    this.timeoutTask = TIMER.schedule(this::interruptQuery, timeoutNanos, TimeUnit.NANOSECONDS);
    this.diskPollTask =
        TIMER.scheduleWithFixedDelay(
            this::checkDiskSpace,
            POLL_INTERVAL_MILLIS,
            POLL_INTERVAL_MILLIS,
            TimeUnit.MILLISECONDS);
  }

  /**
   * SQLite has no size limit for its temporary files and unlinks them, so usage is inferred from
   * free disk space.
   */
  private synchronized void checkDiskSpace() {
    long freeBytes = getSpillDirectory().getUsableSpace();
    initialFreeBytes = initialFreeBytes < 0 ? freeBytes : initialFreeBytes;
    if (initialFreeBytes - freeBytes > Math.min(MAX_SPILL_BYTES, initialFreeBytes / 2)) {
      spillLimitExceeded = true;
      interruptQuery();
    }
  }

  private static File getSpillDirectory() {
    return Stream.of(System.getenv("SQLITE_TMPDIR"), System.getenv("TMPDIR"), "/var/tmp")
        .filter(Objects::nonNull)
        .map(File::new)
        .filter(File::canWrite)
        .findFirst()
        .orElseGet(() -> new File(System.getProperty("java.io.tmpdir")));
  }

  /** Whether the connection was interrupted for exceeding the disk spill limit. */
  synchronized boolean isSpillLimitExceeded() {
    return spillLimitExceeded;
  }

  private synchronized void interruptQuery() {
    if (!closed) {
      connection.interrupt();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timeoutTask.cancel(false);
    diskPollTask.cancel(false);
    connection.clearExecutionLimits();
  }

  private static ScheduledThreadPoolExecutor createTimer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(task, "relmatch-watchdog");
              thread.setDaemon(true);
              return thread;
            });
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(10, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }
}
