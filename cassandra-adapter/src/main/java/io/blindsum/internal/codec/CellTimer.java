package io.blindsum.internal.codec;

import java.util.concurrent.atomic.LongAdder;

/** Counts cells and the time spent on them, or does nothing if it is switched off. Thread-safe. */
public record CellTimer(boolean enabled, LongAdder cells, LongAdder nanos) {
  CellTimer(boolean enabled) {
    this(enabled, new LongAdder(), new LongAdder());
  }

  long start() {
    return enabled ? System.nanoTime() : 0;
  }

  /** Counts cells that were timed together. */
  public void add(long count, long time) {
    if (enabled) {
      cells.add(count);
      nanos.add(time);
    }
  }

  void stop(long start) {
    if (enabled) {
      cells.increment();
      nanos.add(System.nanoTime() - start);
    }
  }
}
