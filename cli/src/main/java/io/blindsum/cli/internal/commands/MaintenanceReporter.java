package io.blindsum.cli.internal.commands;

import io.blindsum.cli.Streams;
import io.blindsum.maintenance.MaintenanceListener;
import java.util.concurrent.TimeUnit;

/** Prints a job's problems as results, and its notes and progress as messages. Thread-safe. */
final class MaintenanceReporter implements MaintenanceListener {
  private static final long PROGRESS_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Streams streams;
  private long lastProgress = System.nanoTime();

  MaintenanceReporter(Streams streams) {
    this.streams = streams;
  }

  @Override
  public synchronized void progress(String phase, int doneParts, int parts) {
    if (System.nanoTime() - lastProgress >= PROGRESS_INTERVAL_NANOS) {
      lastProgress = System.nanoTime();
      streams.err().println(phase + ": " + 100 * doneParts / parts + "%");
    }
  }

  @Override
  public void note(String text) {
    streams.err().println(text);
  }

  @Override
  public void problem(String text) {
    streams.out().println(text);
    streams.out().flush();
  }
}
