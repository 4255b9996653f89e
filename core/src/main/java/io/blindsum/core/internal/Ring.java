package io.blindsum.core.internal;

import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A bounded stock of things that are costly to make and may be used only once, such as masks.
 *
 * <p>Daemon threads refill it from the first {@link #take} on. An entry is handed out at most once,
 * and an empty ring makes a new entry on the caller's thread. Thread-safe.
 */
public final class Ring<T> implements AutoCloseable {
  private final String name;
  private final Supplier<T> source;
  private final int threadCount;
  private final Queue<T> entries = new ConcurrentLinkedQueue<>();
  private final AtomicInteger depth = new AtomicInteger();
  private final Semaphore vacancies;
  private final List<Thread> threads = new ArrayList<>();
  private volatile boolean started;
  private volatile boolean closed;

  /** A ring of length 0 starts no thread and makes every entry on demand. */
  public Ring(String name, int length, int threadCount, Supplier<T> source) {
    this.name = name;
    this.source = source;
    this.threadCount = Math.min(length, threadCount);
    this.vacancies = new Semaphore(length);
  }

  /** The cores that are left when one is the caller's, and at least one. */
  public static int spareCores() {
    return Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
  }

  public T take() {
    if (!started) {
      start();
    }
    T entry = entries.poll();
    if (entry == null) {
      return source.get();
    }
    depth.decrementAndGet();
    vacancies.release();
    return entry;
  }

  /** Fills the vacancies on the caller's thread. */
  public void fill() {
    while (!closed && vacancies.tryAcquire()) {
      entries.add(source.get());
      depth.incrementAndGet();
    }
  }

  /** How many entries are ready. */
  public int depth() {
    return Math.max(0, depth.get());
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
        entries.add(source.get());
        depth.incrementAndGet();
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
    depth.set(0);
  }
}
