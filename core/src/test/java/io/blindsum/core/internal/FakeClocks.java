package io.blindsum.core.internal;

/** The clocks of every {@link Epoch} until this is closed. They move only when told to. */
final class FakeClocks implements AutoCloseable {
  private volatile long wallMillis = 1_800_000_000_000L;
  private volatile long monotonicNanos = -5_000_000_000L;
  private volatile Runnable beforeWall = () -> {};
  private volatile Runnable beforeMonotonic = () -> {};
  private final SnapshotDetector replaced =
      Epoch.replaceDetector(new SnapshotDetector(this::readWall, this::readMonotonic));

  /** Moves both clocks. */
  synchronized void pass(long millis) {
    wallMillis += millis;
    monotonicNanos += millis * 1_000_000;
  }

  /** Moves the wall clock alone. */
  synchronized void jump(long millis) {
    wallMillis += millis;
  }

  void beforeWallReads(Runnable action) {
    beforeWall = action;
  }

  void beforeMonotonicReads(Runnable action) {
    beforeMonotonic = action;
  }

  private long readWall() {
    beforeWall.run();
    return wallMillis;
  }

  private long readMonotonic() {
    beforeMonotonic.run();
    return monotonicNanos;
  }

  @Override
  public void close() {
    Epoch.replaceDetector(replaced);
  }
}
