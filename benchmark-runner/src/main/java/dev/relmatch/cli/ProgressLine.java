package dev.relmatch.cli;

import dev.relmatch.run.BatchScorer;
import dev.relmatch.text.NumberFormatter;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/**
 * Reports progress: rewrites one line every 200 ms on a terminal, otherwise logs a line every 30 s.
 */
final class ProgressLine implements BatchScorer.ProgressListener, AutoCloseable {
  private final PrintWriter err;
  private final String noun;
  private final String resumeMessage;
  private final boolean interactive = Terminal.isInteractive();
  private final long intervalNanos = TimeUnit.MILLISECONDS.toNanos(interactive ? 200 : 30_000);
  private final long startNanos = System.nanoTime();
  private long lastUpdateNanos = startNanos;
  private int recoveredCount;
  private int totalCount;
  private int width;

  /**
   * Creates a line that counts items named {@code noun}.
   *
   * @param resumeMessage printed if items were recovered; its two {@code %s} are their count and
   *     the total
   */
  ProgressLine(PrintWriter err, String noun, String resumeMessage) {
    this.noun = noun;
    this.resumeMessage = resumeMessage;
    this.err = err;
  }

  @Override
  public void onStart(int recoveredCount, int totalCount) {
    this.recoveredCount = recoveredCount;
    this.totalCount = totalCount;
    if (recoveredCount > 0) {
      err.println(
          resumeMessage.formatted(
              NumberFormatter.formatCount(recoveredCount),
              NumberFormatter.formatCount(totalCount, noun)));
    }
  }

  @Override
  public void onProgress(int completedCount) {
    long now = System.nanoTime();
    if (now - lastUpdateNanos < intervalNanos) {
      return;
    }
    lastUpdateNanos = now;
    double rate = (completedCount - recoveredCount) * 1e9 / (now - startNanos);
    String line =
        "%s of %s, %s a second, %s left"
            .formatted(
                NumberFormatter.formatCount(completedCount),
                NumberFormatter.formatCount(totalCount, noun),
                rate < 10
                    ? NumberFormatter.formatFixed(rate, 2)
                    : NumberFormatter.formatCount(Math.round(rate)),
                formatDuration(Math.round((totalCount - completedCount) / rate)));
    if (interactive) {
      width = Math.max(width, line.length());
      err.print("\r" + line + " ".repeat(width - line.length()));
    } else {
      err.println(line);
    }
    err.flush();
  }

  private static String formatDuration(long seconds) {
    return seconds < 120 ? seconds + " s" : seconds / 60 + " min";
  }

  @Override
  public void close() {
    if (width > 0) {
      err.print("\r" + " ".repeat(width) + "\r");
      err.flush();
    }
  }
}
