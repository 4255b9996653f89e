package io.blindsum.core.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/*
 * A thread starts at the slot that served it last. Two that meet therefore part for good, and each
 * finds the item that its core has cached. Borrowing is one compare-and-set on a flag. No reference
 * is written, which spares the garbage collector's barriers.
 *
 * There are more slots than cores, so if all are lent, some borrower is not running. The new item
 * then takes over a slot, or every call would make one until that borrower ran again. The slot is
 * random, so that two running threads do not keep taking it from each other.
 */
/**
 * Lends things that are worth reusing and are not thread-safe, such as ciphers and buffers. It
 * makes them on demand and keeps at most {@link #CAPACITY}, however many threads borrow.
 * Thread-safe, and never waits.
 */
public final class ScratchPool<T> {
  /** The least power of two above the number of cores. */
  public static final int CAPACITY =
      2 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors());

  /** By the low bits of a thread's id. They are only hints, so races on them do no harm. */
  private static final int[] LAST_SLOTS = IntStream.range(0, 1024).toArray();

  private final AtomicReferenceArray<@Nullable Loan<T>> slots =
      new AtomicReferenceArray<>(CAPACITY);
  private final Supplier<T> source;

  public ScratchPool(Supplier<T> source) {
    this.source = source;
  }

  /** An item that is the caller's alone until it closes the loan, which it must do just once. */
  public Loan<T> borrow() {
    int thread = (int) Thread.currentThread().getId() & (LAST_SLOTS.length - 1);
    int first = LAST_SLOTS[thread];
    for (int step = 0; step < CAPACITY; step++) {
      int slot = (first + step) & (CAPACITY - 1);
      Loan<T> loan = slots.get(slot);
      if (loan == null || loan.tryTake()) {
        if (step > 0) {
          LAST_SLOTS[thread] = slot;
        }
        return loan == null ? lendNew(slot) : loan;
      }
    }
    int slot = ThreadLocalRandom.current().nextInt(CAPACITY);
    LAST_SLOTS[thread] = slot;
    return lendNew(slot);
  }

  private Loan<T> lendNew(int slot) {
    Loan<T> loan = new Loan<>(source.get());
    slots.set(slot, loan);
    return loan;
  }

  /** A borrowed item, in whatever state its last borrower left it. */
  public static final class Loan<T> implements AutoCloseable {
    private static final VarHandle LENT = lentHandle();

    private final T item;
    private volatile boolean lent = true;

    private Loan(T item) {
      this.item = item;
    }

    public T item() {
      return item;
    }

    private boolean tryTake() {
      return !lent && LENT.compareAndSet(this, false, true);
    }

    @Override
    public void close() {
      LENT.setRelease(this, false);
    }

    private static VarHandle lentHandle() {
      try {
        return MethodHandles.lookup().findVarHandle(Loan.class, "lent", boolean.class);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("A loan has no flag", e);
      }
    }
  }
}
