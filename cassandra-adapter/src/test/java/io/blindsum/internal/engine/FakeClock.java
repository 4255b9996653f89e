package io.blindsum.internal.engine;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A clock that moves only when it is told to, and runs its timers on the thread that tells it. */
final class FakeClock implements EngineClock {
  private record FakeTimer(long due, FutureTask<Void> task) {}

  private final Queue<FakeTimer> timers =
      new PriorityQueue<>(Comparator.comparingLong(FakeTimer::due));
  private long now;

  @Override
  public synchronized long nanoTime() {
    return now;
  }

  @Override
  public synchronized Future<?> schedule(Runnable task, long nanos) {
    FutureTask<Void> future = new FutureTask<>(task, null);
    timers.add(new FakeTimer(now + nanos, future));
    return future;
  }

  void advance(Duration time) {
    long end = nanoTime() + time.toNanos();
    for (FakeTimer timer; (timer = nextBy(end)) != null; ) {
      timer.task().run();
    }
  }

  synchronized long timersSet() {
    return timers.stream().filter(timer -> !timer.task().isDone()).count();
  }

  private synchronized FakeTimer nextBy(long end) {
    FakeTimer next = timers.isEmpty() || timers.peek().due() > end ? null : timers.remove();
    now = Math.max(now, next == null ? end : next.due());
    return next;
  }
}
