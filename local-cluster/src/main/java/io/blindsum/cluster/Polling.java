package io.blindsum.cluster;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for things that other processes do. */
final class Polling {
  private Polling() {}

  /** Returns whether the condition came true within the limit. */
  static boolean until(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      try {
        Thread.sleep(50);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ClusterException("Interrupted while waiting for a node.");
      }
    }
    return true;
  }
}
