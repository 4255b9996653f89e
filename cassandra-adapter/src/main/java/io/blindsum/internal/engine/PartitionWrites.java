package io.blindsum.internal.engine;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.backend.StepFuture;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Sends the rows of one write, as a batch for each partition. One instance sends them once. */
final class PartitionWrites extends StepFuture<Page> {
  private static final int MOST_IN_FLIGHT = 16;

  private final Backend backend;
  private final Queue<Query> waiting = new ConcurrentLinkedQueue<>();
  private final Queue<Future<?>> inFlight = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unanswered;
  private final PageWarnings warnings = new PageWarnings();

  private PartitionWrites(Backend backend, List<Query> queries) {
    this.backend = backend;
    this.waiting.addAll(queries);
    this.unanswered = new AtomicInteger(queries.size());
  }

  /**
   * Completes with the last answer and the warnings of all, or fails with the first failure. As
   * when Cassandra itself writes to several partitions, some may then have the write.
   *
   * @param attributes gives those of a batch
   */
  static CompletableFuture<Page> send(
      Backend backend, List<List<Query>> partitions, Supplier<Attributes> attributes) {
    // With no row, an empty batch gets the answer that the application expects.
    List<Query> queries =
        (partitions.isEmpty() ? List.of(List.<Query>of()) : partitions)
            .stream()
                .map(rows -> rows.size() == 1 ? rows.get(0) : batchOf(rows, attributes.get()))
                .toList();
    PartitionWrites writes = new PartitionWrites(backend, queries);
    for (int i = 0; i < MOST_IN_FLIGHT; i++) {
      writes.sendNext();
    }
    return writes;
  }

  /** The driver routes a batch as its first statement. */
  private static Query batchOf(List<Query> rows, Attributes attributes) {
    attributes.routeTo(null);
    return new Query.BatchQuery(ProtocolConstants.BatchType.UNLOGGED, rows, attributes);
  }

  private void sendNext() {
    Query query = isDone() ? null : waiting.poll();
    if (query != null) {
      inFlight.removeIf(Future::isDone);
      inFlight.add(backend.execute(query, continuation(this::answered, null)));
      if (isCancelled()) {
        abandonAll();
      }
    }
  }

  @Override
  public boolean cancel(boolean interrupt) {
    boolean cancelled = super.cancel(interrupt);
    if (cancelled) {
      abandonAll();
    }
    return cancelled;
  }

  private void abandonAll() {
    inFlight.forEach(request -> request.cancel(false));
  }

  private void answered(Page answer) {
    warnings.note(answer.warnings(), false);
    if (unanswered.decrementAndGet() == 0) {
      complete(new Page(answer.columns(), answer.rows(), null, warnings.take(), answer.details()));
    } else {
      sendNext();
    }
  }
}
