package io.blindsum.cli.internal.commands;

import io.blindsum.loader.LoadListener;
import java.io.PrintWriter;
import java.util.function.LongSupplier;

/** Shows a load's notes, and a bar on a terminal or else a line now and then. Not thread-safe. */
final class LoadProgress implements LoadListener, AutoCloseable {
  private static final long NANOS_BETWEEN_LINES = 5_000_000_000L;
  private static final int BAR_WIDTH = 20;
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter err;
  private final boolean terminal;
  private final LongSupplier clock;
  private long doneAtStart = -1;
  private long start;
  private long lastLine;
  private boolean barShown;

  LoadProgress(PrintWriter err, boolean terminal, LongSupplier nanoClock) {
    this.err = err;
    this.terminal = terminal;
    this.clock = nanoClock;
  }

  @Override
  public void note(String message) {
    close();
    err.println(message);
  }

  @Override
  public void progress(long done, long total) {
    long now = clock.getAsLong();
    if (doneAtStart < 0) {
      doneAtStart = done;
      start = now;
      lastLine = now;
    } else if (terminal && done >= total) {
      close();
    } else if (terminal) {
      int filled = (int) (BAR_WIDTH * done / Math.max(1, total));
      String bar = "=".repeat(filled) + " ".repeat(BAR_WIDTH - filled);
      err.print(CLEAR_LINE + "[" + bar + "] " + status(done, total, now));
      err.flush();
      barShown = true;
    } else if (now - lastLine >= NANOS_BETWEEN_LINES) {
      lastLine = now;
      err.println(status(done, total, now));
    }
  }

  private String status(long done, long total, long now) {
    double rate = (double) (done - doneAtStart) * 1e9 / (double) Math.max(1, now - start);
    String status =
        "%d%% of %,d rows, %,.0f rows/s".formatted(100 * done / Math.max(1, total), total, rate);
    if (rate <= 0) {
      return status;
    }
    long seconds = Math.round((double) (total - done) / rate);
    return status + ", %d:%02d left".formatted(seconds / 60, seconds % 60);
  }

  /** Takes the bar away. */
  @Override
  public void close() {
    if (barShown) {
      barShown = false;
      err.print(CLEAR_LINE);
      err.flush();
    }
  }
}
