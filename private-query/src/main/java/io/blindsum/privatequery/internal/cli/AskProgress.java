package io.blindsum.privatequery.internal.cli;

import io.blindsum.privatequery.QueryProgress;
import java.io.PrintWriter;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Shows a query's estimate, and then one line that is redrawn on a terminal, or else a line now and
 * then. Not thread-safe.
 */
final class AskProgress implements Consumer<QueryProgress>, AutoCloseable {
  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final long NANOS_BETWEEN_LINES = 5 * NANOS_PER_SECOND;
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter err;
  private final boolean terminal;
  private final LongSupplier clock;
  private boolean begun;
  private boolean lineShown;
  private int ahead;
  private long start;
  private long lastLine;

  AskProgress(PrintWriter err, boolean terminal, LongSupplier nanoClock) {
    this.err = err;
    this.terminal = terminal;
    this.clock = nanoClock;
  }

  @Override
  public void accept(QueryProgress progress) {
    long now = clock.getAsLong();
    if (!begun) {
      begun = true;
      start = now;
      lastLine = now;
      err.println("The provider estimates " + progress.estimate() + ".");
    }
    String status =
        progress.queriesAhead() > 0
            ? "Waiting, with %d ahead in the queue".formatted(progress.queriesAhead())
            : "%d%% done after %d s"
                .formatted(progress.percentDone(), (now - start) / NANOS_PER_SECOND);
    if (terminal) {
      err.print(CLEAR_LINE + status);
      err.flush();
      lineShown = true;
    } else if (progress.queriesAhead() != ahead || now - lastLine >= NANOS_BETWEEN_LINES) {
      lastLine = now;
      err.println(status);
    }
    ahead = progress.queriesAhead();
  }

  /** Takes the redrawn line away. */
  @Override
  public void close() {
    if (lineShown) {
      lineShown = false;
      err.print(CLEAR_LINE);
      err.flush();
    }
  }
}
