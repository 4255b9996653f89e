package io.blindsum.core.paillier;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.Ring;
import io.blindsum.core.scheme.RowCache;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One-time masks hs^a, from a ring that spare cores refill. Thread-safe.
 *
 * <p>It starts with a table that takes milliseconds to build. Once a job has proved long, the full
 * one is built in the background.
 */
final class MaskSource implements RowCache, AutoCloseable {
  private static final long STARTER_BYTES = 4_500_000;
  private static final int MASKS_BEFORE_GROWTH = 1000;

  private final MaskPlan starter;
  private final MaskPlan full;
  private final Ring<Mask> ring;
  private final Ring<Mask> aside;
  private final AtomicLong taken = new AtomicLong();
  private final Thread grower = new Thread(this::grow, "blindsum-paillier-table");

  // A table is native memory, so it is freed only under the write lock.
  private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
  private volatile @Nullable MaskTable table;
  private volatile boolean closed;

  MaskSource(MaskKernel kernel, PaillierSettings settings) {
    int exponentBits = settings.exponentBits(kernel.key().n().bitLength());
    starter =
        MaskPlan.within(Math.min(STARTER_BYTES, settings.memoryBudget()), kernel, exponentBits);
    // Both tables are held while the full one is built.
    MaskPlan fastest =
        MaskPlan.within(settings.memoryBudget() - starter.bytes(), kernel, exponentBits);
    full = fastest.isFasterThan(starter) ? fastest : starter;
    ring =
        new Ring<>(
            "paillier", settings.ringLength(), Ring.spareCores(), kernel.batch(), this::compute);
    aside = new Ring<>("paillier", 0, 0, kernel.batch(), this::compute);
    grower.setDaemon(true);
  }

  Mask take() {
    if (table == null) {
      start();
    }
    if (taken.incrementAndGet() == MASKS_BEFORE_GROWTH) {
      grower.start();
    }
    return ring.take();
  }

  /** A mask that leaves the ring alone, and does not count towards building the full table. */
  Mask takeAside() {
    if (table == null) {
      start();
    }
    return aside.take();
  }

  int ringDepth() {
    return ring.depth();
  }

  long tableBytes() {
    MaskTable current = table;
    return current == null ? 0 : current.plan().bytes();
  }

  /** Builds the full table now, unless it is in use already. */
  synchronized void buildFullTable() {
    if (tableBytes() < full.bytes()) {
      install(build(full));
    }
  }

  private synchronized void start() {
    if (table == null) {
      install(build(starter));
    }
  }

  private void grow() {
    try {
      buildFullTable();
    } catch (BlindsumException e) {
      // Closed while building, so the table is no longer wanted.
    }
  }

  private MaskTable build(MaskPlan plan) {
    return new MaskTable(
        plan,
        index -> {
          if (closed) {
            throw closedFailure();
          }
          return plan.buildRow(index);
        });
  }

  private List<Mask> compute() {
    lock.readLock().lock();
    try {
      MaskTable current = table;
      if (current == null) {
        throw closedFailure();
      }
      return current.randomMasks();
    } finally {
      lock.readLock().unlock();
    }
  }

  private void install(@Nullable MaskTable replacement) {
    lock.writeLock().lock();
    try {
      MaskTable old = table;
      if (old != null) {
        old.free();
      }
      if (closed && replacement != null) {
        replacement.free();
      }
      table = closed ? null : replacement;
    } finally {
      lock.writeLock().unlock();
    }
  }

  @Override
  public String name() {
    String kind = full.key().isPrivate() ? "private" : "public";
    return "paillier-%s-%s-a%s-w%s-p%s"
        .formatted(
            full.key().n().bitLength(), kind, full.exponentBits(), full.window(), full.passes());
  }

  @Override
  public int rowCount() {
    return full.rowCount();
  }

  @Override
  public int rowLength() {
    return full.rowLength();
  }

  @Override
  public byte[] buildRow(int index) {
    return full.buildRowBytes(index);
  }

  @Override
  public synchronized void load(IntFunction<byte[]> rows) {
    // Another session may have put the table to use. Rows of another key must fail even so, since
    // the caller goes on to load the encoders' entries that came with them.
    if (tableBytes() >= full.bytes() && MessageDigest.isEqual(rows.apply(0), buildRow(0))) {
      return;
    }
    MaskTable candidate = new MaskTable(full, index -> full.loadRow(rows.apply(index)));
    if (!candidate.givesPowers(List.of(new BigInteger(full.exponentBits(), Primitives.RANDOM)))) {
      candidate.free();
      throw new BlindsumException("the Paillier cache was built for another key");
    }
    install(candidate);
  }

  private static BlindsumException closedFailure() {
    return new BlindsumException("the Paillier key is closed");
  }

  @Override
  public void close() {
    closed = true;
    ring.close();
    aside.close();
    install(null);
    try {
      grower.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
