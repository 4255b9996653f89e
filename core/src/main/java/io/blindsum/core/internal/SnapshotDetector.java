package io.blindsum.core.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.crac.Context;
import org.crac.Resource;

/*
 * While a machine lies in a snapshot its monotonic clock stands still, and afterwards its wall
 * clock is set right, so the offset between the two changes. Each reading is compared with the one
 * before it, and not with the first, so drift does not add up. While the wall clock shows the
 * millisecond of the last reading it has not jumped, and a busy writer reads no other clock.
 *
 * CRaC moves the monotonic clock on as well, so only its hooks tell. Other threads run after the
 * first hook and before the second, on both sides of the snapshot. In between, therefore, every
 * call gets an epoch of its own, and nothing that is made ahead is used.
 */
/** Starts a new {@link Epoch} whenever the process may have been copied. Lock-free. */
final class SnapshotDetector implements Resource {
  /** Well above a coarse wall clock's tick, which is 16 ms on Windows. */
  static final long TOLERANCE_MILLIS = 50;

  private final LongSupplier wallMillis;
  private final LongSupplier monotonicNanos;
  private final AtomicReference<Reading> last;
  private volatile boolean checkpointing;

  private record Reading(Epoch epoch, long wall, long offset) {
    boolean agreesWith(Reading other) {
      return Math.abs(offset - other.offset) <= TOLERANCE_MILLIS;
    }
  }

  SnapshotDetector(LongSupplier wallMillis, LongSupplier monotonicNanos) {
    this.wallMillis = wallMillis;
    this.monotonicNanos = monotonicNanos;
    last = new AtomicReference<>(read(new Epoch(), wallMillis.getAsLong()));
  }

  Epoch epoch() {
    if (checkpointing) {
      return new Epoch();
    }
    Reading previous = requireNonNull(last.get());
    long wall = wallMillis.getAsLong();
    return wall == previous.wall() ? previous.epoch() : compareClocks(previous, wall);
  }

  private Epoch compareClocks(Reading previous, long wall) {
    Reading now = read(previous.epoch(), wall);
    if (!now.agreesWith(previous)) {
      // The thread may only have been paused between the two clocks. A jump is still there.
      now = read(previous.epoch(), wallMillis.getAsLong());
    }
    if (!now.agreesWith(previous)) {
      return startEpoch();
    }
    // This fails if another thread has started an epoch, and so never brings an old one back.
    last.compareAndSet(previous, now);
    return previous.epoch();
  }

  private Epoch startEpoch() {
    Reading first = read(new Epoch(), wallMillis.getAsLong());
    last.set(first);
    return first.epoch();
  }

  private Reading read(Epoch epoch, long wall) {
    return new Reading(epoch, wall, wall - NANOSECONDS.toMillis(monotonicNanos.getAsLong()));
  }

  @Override
  public void beforeCheckpoint(Context<? extends Resource> context) {
    checkpointing = true;
  }

  /** Also called in the process that carries on after a checkpoint, or after one that failed. */
  @Override
  public void afterRestore(Context<? extends Resource> context) {
    startEpoch();
    checkpointing = false;
  }
}
