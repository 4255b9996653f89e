package io.blindsum.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The engine's threads and queues, for all that is too slow for I/O threads. Thread-safe. */
public final class EngineExecutor {
  /** A dual-write's copy of a row waits for several reads in turn. */
  private static final int BLOCKING_THREADS = 64;

  final EngineClock clock;
  final WriteQueue writes;

  /** The requests that cannot be planned until something has been fetched. */
  final Backlog unplanned = new Backlog("for a table's sample, the schema or the keyring");

  private final ThreadPoolExecutor pool;
  private final ThreadPoolExecutor writePool;
  private final ThreadPoolExecutor blockingPool;
  private final Set<CompletableFuture<?>> jobs = ConcurrentHashMap.newKeySet();

  /** Takes the factory of the threads that must never wait. */
  public EngineExecutor(String sessionName, ThreadFactory workers) {
    this(sessionName, workers, EngineClock.system(named(workers, sessionName, "timer")));
  }

  EngineExecutor(String sessionName, ThreadFactory workers, EngineClock clock) {
    int cores = Runtime.getRuntime().availableProcessors();
    this.clock = clock;
    this.writePool = newPool(cores, named(workers, sessionName, "writer"));
    this.writes = new WriteQueue(clock, writePool);
    this.pool = newPool(cores, named(workers, sessionName, "worker"));
    this.blockingPool = newPool(BLOCKING_THREADS, named(Thread::new, sessionName, "blocking"));
  }

  private static ThreadFactory named(ThreadFactory base, String sessionName, String role) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread = base.newThread(task);
      thread.setName("blindsum-" + sessionName + "-" + role + "-" + count.getAndIncrement());
      thread.setDaemon(true);
      return thread;
    };
  }

  private static ThreadPoolExecutor newPool(int size, ThreadFactory factory) {
    ThreadPoolExecutor threads =
        new ThreadPoolExecutor(
            size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), factory);
    threads.setRejectedExecutionHandler(
        (task, closed) -> {
          throw new IllegalStateException("Session is closed");
        });
    threads.allowCoreThreadTimeOut(true);
    return threads;
  }

  /** Runs work that waits for the server or a file, such as a table's sample. */
  CompletableFuture<?> runBlocking(Runnable task) {
    return completedFuture(task).thenAcceptAsync(Runnable::run, blockingPool);
  }

  /**
   * Runs one step of a job, unless the job has ended by then. If the step throws, or the session is
   * closed, the job fails.
   */
  void run(CompletableFuture<?> job, Runnable step) {
    run(job, step, pool);
  }

  /** The same for a step of a write that is slow to encrypt. */
  void runWrite(Execution<?> write, Runnable step) {
    run(write, step, task -> writes.execute(write, task));
  }

  private void run(CompletableFuture<?> job, Runnable step, Executor threads) {
    track(job);
    try {
      threads.execute(
          () -> {
            try {
              if (!job.isDone()) {
                step.run();
              }
            } catch (RuntimeException | Error e) {
              job.completeExceptionally(e);
            }
          });
    } catch (IllegalStateException closed) {
      job.completeExceptionally(closed);
    }
  }

  /** Runs a task that reports its own outcome. */
  void execute(Runnable task) {
    pool.execute(task);
  }

  /** Notes a job that has more to send than what the driver has in flight for it. */
  // Removing cannot fail, and a CompletableFuture equals only itself.
  @SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"})
  public void track(CompletableFuture<?> job) {
    if (jobs.add(job)) {
      job.whenComplete((result, error) -> jobs.remove(job));
    }
  }

  /** Runs an action once the jobs that are known now have ended, and any that they left behind. */
  @SuppressWarnings("FutureReturnValueIgnored") // each job reports its own outcome
  public void whenIdle(Runnable action) {
    knownJobs().thenCompose(ended -> knownJobs()).thenRun(action);
  }

  private CompletableFuture<?> knownJobs() {
    return CompletableFuture.allOf(jobs.toArray(CompletableFuture<?>[]::new))
        .handle((result, error) -> null);
  }

  /** Takes no more steps, and waits for those that it has. */
  public void close() throws InterruptedException {
    for (ThreadPoolExecutor threads : List.of(blockingPool, pool, writePool)) {
      threads.shutdown();
      threads.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }
  }
}
