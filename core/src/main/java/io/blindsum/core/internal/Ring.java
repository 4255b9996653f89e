package io.blindsum.core.internal;

import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A bounded stock of things that are costly to make and may be used only once, such as masks.
 *
 * <p>Daemon threads refill it from the first {@link #take} on. An entry is handed out at most once,
 * and an empty ring makes new ones on the caller's thread. Entries of a past {@link Epoch} are
 * dropped by the next taker, who must know by then what it will encrypt. Thread-safe.
 */
public final class Ring<T> implements AutoCloseable {
  private final String name;
  private final int batch;
  private final Supplier<List<T>> source;
  private final int threadCount;
  private final Queue<Stamped<T>> entries = new ConcurrentLinkedQueue<>();
  private final AtomicInteger depth = new AtomicInteger();
  private final Vacancies vacancies;
  private final List<Thread> threads = new ArrayList<>();
  private volatile boolean started;
  private volatile boolean closed;

  private record Stamped<T>(T value, Epoch epoch) {}

  /** A ring of length 0 starts no thread and makes every entry on demand. */
  public Ring(String name, int length, int threadCount, Supplier<T> source) {
    this(name, length, threadCount, 1, () -> List.of(source.get()));
  }

  /**
   * For a source that makes a batch at a time. The rest of a batch stays in the ring even past its
   * length, whether a refill thread made it or a taker who found the ring empty.
   */
  public Ring(String name, int length, int threadCount, int batch, Supplier<List<T>> source) {
    int batches = (length + batch - 1) / batch;
    this.name = name;
    this.batch = batch;
    this.source = source;
    this.threadCount = Math.min(batches, threadCount);
    this.vacancies = new Vacancies(length);
  }

  /** The cores that are left when one is the caller's, and at least one. */
  public static int spareCores() {
    return Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
  }

  public T take() {
    if (!started) {
      start();
    }
    Stamped<T> entry = pollCurrent();
    if (entry == null) {
      List<Stamped<T>> made = makeBatch();
      vacancies.overdraw(made.size() - 1);
      stock(made.subList(1, made.size()));
      entry = made.get(0);
    }
    return entry.value();
  }

  /** Frees the places only at the end, or the refill threads could keep the loop going. */
  private @Nullable Stamped<T> pollCurrent() {
    int removed = 0;
    Stamped<T> entry;
    while ((entry = entries.poll()) != null) {
      removed++;
      if (entry.epoch().isCurrent()) {
        break;
      }
    }
    if (removed > 0) {
      depth.addAndGet(-removed);
      vacancies.release(removed);
    }
    return entry;
  }

  /** Fills the vacancies on the caller's thread. */
  public void fill() {
    while (!closed && vacancies.tryAcquire()) {
      fillVacancy();
    }
  }

  /** How many entries are ready. */
  public int depth() {
    return closed ? 0 : Math.max(0, depth.get());
  }

  private void fillVacancy() {
    vacancies.overdraw(batch - 1);
    stock(makeBatch());
  }

  private List<Stamped<T>> makeBatch() {
    Epoch epoch = Epoch.current();
    return source.get().stream().map(value -> new Stamped<>(value, epoch)).toList();
  }

  private void stock(List<Stamped<T>> made) {
    entries.addAll(made);
    depth.addAndGet(made.size());
    if (closed) {
      entries.clear();
    }
  }

  private synchronized void start() {
    while (!closed && threads.size() < threadCount) {
      Thread thread = new Thread(this::refill, "blindsum-" + name + "-" + threads.size());
      thread.setDaemon(true);
      threads.add(thread);
      thread.start();
    }
    started = true;
  }

  private void refill() {
    try {
      while (!closed) {
        vacancies.acquire();
        fillVacancy();
      }
    } catch (InterruptedException | BlindsumException e) {
      // Closing ends the thread. A source that fails will fail for the next taker too, who reports
      // it.
    }
  }

  /** Waits for the threads to end, and drops the entries. */
  @Override
  public synchronized void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    entries.clear();
  }

  @SuppressWarnings("serial")
  private static final class Vacancies extends Semaphore {
    Vacancies(int count) {
      super(count);
    }

    void overdraw(int count) {
      reducePermits(count);
    }
  }
}
