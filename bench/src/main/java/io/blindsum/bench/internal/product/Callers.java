package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;

/**
 * Runs numbered statements from callers that each send the next as their last is answered. No
 * thread is woken between statements, so the time is the session's and the node's alone.
 */
final class Callers {
  private final CqlSession session;
  private final LongFunction<Statement<?>> statement;
  private final ObjLongConsumer<AsyncResultSet> check;
  private final AtomicLong next;
  private final long end;
  private final AtomicReference<Throwable> failure = new AtomicReference<>();

  Callers(
      CqlSession session,
      LongFunction<Statement<?>> statement,
      ObjLongConsumer<AsyncResultSet> check,
      long first,
      long end) {
    this.session = session;
    this.statement = statement;
    this.check = check;
    this.next = new AtomicLong(first);
    this.end = end;
  }

  /** Returns when every statement is answered and checked. */
  void run(int callers) throws InterruptedException {
    CountDownLatch running = new CountDownLatch(callers);
    for (int i = 0; i < callers; i++) {
      sendNext(running);
    }
    running.await();
    if (failure.get() != null) {
      throw new IllegalStateException("A timed statement failed", failure.get());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the last step records every failure
  private void sendNext(CountDownLatch running) {
    long n = next.getAndIncrement();
    if (n >= end) {
      running.countDown();
      return;
    }
    session
        .executeAsync(statement.apply(n))
        .thenAccept(
            result -> {
              check.accept(result, n);
              sendNext(running);
            })
        .exceptionally(
            error -> {
              failure.set(error);
              running.countDown();
              return null;
            });
  }
}
