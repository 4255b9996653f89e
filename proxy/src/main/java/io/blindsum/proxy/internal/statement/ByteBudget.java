package io.blindsum.proxy.internal.statement;

import java.util.concurrent.atomic.AtomicLong;

/** Memory that all connections share. Thread-safe. */
public final class ByteBudget {
  public final long limit;
  private final AtomicLong used = new AtomicLong();

  public ByteBudget(long limit) {
    this.limit = limit;
  }

  /** Takes the bytes unless more than {@code most} would then be in use. */
  public boolean tryTake(long bytes, long most) {
    if (used.addAndGet(bytes) > most) {
      giveBack(bytes);
      return false;
    }
    return true;
  }

  public void giveBack(long bytes) {
    used.addAndGet(-bytes);
  }

  public long used() {
    return used.get();
  }
}
