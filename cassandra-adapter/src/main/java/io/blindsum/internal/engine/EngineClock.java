package io.blindsum.internal.engine;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** The engine's time and its timers. Tests move a fake one. Implementations are thread-safe. */
interface EngineClock {
  /** As {@link System#nanoTime}. */
  long nanoTime();

  /** Runs a quick task after a delay, unless the future is cancelled first. */
  Future<?> schedule(Runnable task, long nanos);

  /** The system's time, with a thread that exists only while there are timers. */
  static EngineClock system(ThreadFactory threads) {
    ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1, threads);
    timers.setRemoveOnCancelPolicy(true);
    timers.setKeepAliveTime(200, TimeUnit.MILLISECONDS);
    timers.allowCoreThreadTimeOut(true);
    return new EngineClock() {
      @Override
      public long nanoTime() {
        return System.nanoTime();
      }

      @Override
      public Future<?> schedule(Runnable task, long nanos) {
        return timers.schedule(task, nanos, TimeUnit.NANOSECONDS);
      }
    };
  }
}
