package io.blindsum.internal.session;

import io.blindsum.internal.driver.AsyncFirstSession;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads that do what is too slow for the driver's I/O threads. Thread-safe. */
public final class Workers {
  private final ThreadPoolExecutor pool;
  private final Set<CompletableFuture<?>> jobs = ConcurrentHashMap.newKeySet();

  Workers(String sessionName) {
    ThreadFactory base = AsyncFirstSession.nonBlockingThreads();
    AtomicInteger count = new AtomicInteger();
    ThreadFactory named =
        task -> {
          Thread thread = base.newThread(task);
          thread.setName("blindsum-" + sessionName + "-worker-" + count.getAndIncrement());
          thread.setDaemon(true);
          return thread;
        };
    int cores = Runtime.getRuntime().availableProcessors();
    pool =
        new ThreadPoolExecutor(
            cores, cores, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), named);
    pool.allowCoreThreadTimeOut(true);
  }

  /**
   * Runs one step of a job, unless the job has ended by then. If the step throws, or the session is
   * closed, the job fails.
   */
  public void run(CompletableFuture<?> job, Runnable step) {
    track(job);
    try {
      pool.execute(
          () -> {
            try {
              if (!job.isDone()) {
                step.run();
              }
            } catch (RuntimeException | Error e) {
              job.completeExceptionally(Errors.translate(e));
            }
          });
    } catch (RejectedExecutionException e) {
      job.completeExceptionally(new IllegalStateException("Session is closed", e));
    }
  }

  /** Runs a task that reports its own outcome. */
  void execute(Runnable task) {
    try {
      pool.execute(task);
    } catch (RejectedExecutionException e) {
      throw new IllegalStateException("Session is closed", e);
    }
  }

  /** Notes a job that has more to send than what the driver has in flight for it. */
  // Removing cannot fail, and a CompletableFuture equals only itself.
  @SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"})
  public void track(CompletableFuture<?> job) {
    if (jobs.add(job)) {
      job.whenComplete((result, error) -> jobs.remove(job));
    }
  }

  /** Runs an action once the jobs that are known now have ended. */
  @SuppressWarnings("FutureReturnValueIgnored") // each job reports its own outcome
  void whenIdle(Runnable action) {
    CompletableFuture.allOf(jobs.toArray(CompletableFuture<?>[]::new))
        .whenComplete((result, error) -> action.run());
  }

  /** Takes no more steps, and waits for those that it has. */
  void close() throws InterruptedException {
    pool.shutdown();
    pool.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
  }
}
