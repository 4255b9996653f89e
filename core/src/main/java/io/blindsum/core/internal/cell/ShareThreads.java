package io.blindsum.core.internal.cell;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;

/** Builds a plan's shares on threads, a few ahead of one caller who asks for them in order. */
public final class ShareThreads implements IntFunction<byte[]>, AutoCloseable {
  private final CachePlan plan;
  private final ExecutorService threads;
  private final int lead;
  private final Queue<CompletableFuture<byte[]>> ahead = new ArrayDeque<>();

  public ShareThreads(CachePlan plan, int threadCount) {
    this.plan = plan;
    this.threads = Executors.newFixedThreadPool(threadCount);
    this.lead = 2 * threadCount;
  }

  @Override
  public byte[] apply(int index) {
    while (ahead.size() < lead && index + ahead.size() < plan.shareCount()) {
      int next = index + ahead.size();
      ahead.add(CompletableFuture.supplyAsync(() -> plan.buildShare(next), threads));
    }
    return ahead.remove().join();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
