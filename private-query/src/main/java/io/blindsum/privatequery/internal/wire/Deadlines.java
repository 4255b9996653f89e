package io.blindsum.privatequery.internal.wire;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Interrupts a thread that waits too long for its peer. That closes the connection, so a stalled
 * client cannot keep a thread or a place in the queue. Thread-safe.
 */
final class Deadlines implements AutoCloseable {
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);
  private final Map<Thread, Future<?>> alarms = new ConcurrentHashMap<>();
  private final Duration patience;

  Deadlines(Duration patience) {
    this.patience = patience;
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Starts this thread's time afresh. */
  void start() {
    stop();
    Thread thread = Thread.currentThread();
    alarms.put(
        thread, timer.schedule(thread::interrupt, patience.toMillis(), TimeUnit.MILLISECONDS));
  }

  void stop() {
    Future<?> alarm = alarms.remove(Thread.currentThread());
    if (alarm != null) {
      alarm.cancel(false);
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
