package io.blindsum.proxy.internal.server;

import java.util.concurrent.atomic.AtomicLong;

/** Memory that all connections share. Thread-safe. */
final class ByteBudget {
  final long limit;
  private final AtomicLong used = new AtomicLong();

  ByteBudget(long limit) {
    this.limit = limit;
  }

  /** Takes the bytes unless more than {@code most} would then be in use. */
  boolean tryTake(long bytes, long most) {
    if (used.addAndGet(bytes) > most) {
      giveBack(bytes);
      return false;
    }
    return true;
  }

  void giveBack(long bytes) {
    used.addAndGet(-bytes);
  }

  long used() {
    return used.get();
  }
}
