package io.blindsum.seal.internal;

import io.blindsum.core.BlindsumException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * Owns one native object. Thread-safe: it may be closed twice, or while other threads use it, and
 * the object is then destroyed when the last of those calls returns. A handle that is never closed
 * is destroyed after it has been garbage-collected.
 */
public final class NativeHandle implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final long CLOSED = Long.MIN_VALUE;

  private final long address;
  private final Cleaner.Cleanable destruction;

  /** The number of calls in progress, with the sign bit set once the handle is closed. */
  private final AtomicLong state = new AtomicLong();

  public NativeHandle(long address, LongConsumer destructor) {
    this.address = address;
    this.destruction = CLEANER.register(this, () -> destructor.accept(address));
  }

  /**
   * Runs a native call on the object, which stays alive until the call returns.
   *
   * @throws BlindsumException if the handle is closed
   */
  public <T> T use(LongFunction<T> call) {
    if (state.getAndUpdate(calls -> calls < 0 ? calls : calls + 1) < 0) {
      throw new BlindsumException("The lattice scheme is closed");
    }
    try {
      return call.apply(address);
    } finally {
      if (state.decrementAndGet() == CLOSED) {
        destruction.clean();
      }
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public void close() {
    if (state.getAndUpdate(calls -> calls | CLOSED) == 0) {
      destruction.clean();
    }
  }
}
