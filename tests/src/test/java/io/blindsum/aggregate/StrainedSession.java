package io.blindsum.aggregate;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A real session on which a request for an aggregate times out exactly when it covers too many
 * rows, so that no test depends on a clock. It also notes what is sent.
 */
final class StrainedSession extends SessionWrapper implements CqlSession {
  /** Tells the sample of a table's cells from the requests of an aggregate. */
  private static final Duration SAMPLE_TIMEOUT = Duration.ofSeconds(15);

  final List<SimpleStatement> sent = new CopyOnWriteArrayList<>();
  final List<CompletableFuture<AsyncResultSet>> held = new CopyOnWriteArrayList<>();
  final AtomicInteger timeouts = new AtomicInteger();

  /** The requests that the server failed over the thin link. */
  final AtomicInteger failures = new AtomicInteger();

  volatile int mostRows = Integer.MAX_VALUE;

  /** While set, each row that comes takes a millisecond, as on a thin link. */
  volatile boolean thinLink;

  /** While set, requests are never answered. */
  volatile boolean hangs;

  private final CqlSession real;

  StrainedSession(CqlSession real) {
    super(real);
    this.real = real;
  }

  /** The requests so far whose text has a piece. */
  long count(String piece) {
    return sent.stream().filter(each -> each.getQuery().contains(piece)).count();
  }

  void reset() {
    mostRows = Integer.MAX_VALUE;
    hangs = false;
    thinLink = false;
    sent.clear();
    held.clear();
    timeouts.set(0);
  }

  @Override
  public CompletionStage<AsyncResultSet> executeAsync(Statement<?> statement) {
    if (!(statement instanceof SimpleStatement simple)
        || !simple.getQuery().startsWith("SELECT")
        || SAMPLE_TIMEOUT.equals(simple.getTimeout())) {
      return real.executeAsync(statement);
    }
    sent.add(simple);
    if (hangs) {
      CompletableFuture<AsyncResultSet> never = new CompletableFuture<>();
      held.add(never);
      return never;
    }
    boolean readsKeysOnly = simple.getQuery().matches("SELECT (DISTINCT p, q|c|d) FROM .*");
    if (thinLink) {
      return real.executeAsync(statement)
          .whenComplete((page, error) -> failures.addAndGet(error == null ? 0 : 1))
          .thenCompose(
              page ->
                  CompletableFuture.supplyAsync(
                      () -> page,
                      CompletableFuture.delayedExecutor(page.remaining(), TimeUnit.MILLISECONDS)));
    } else if (mostRows == Integer.MAX_VALUE || readsKeysOnly) {
      return real.executeAsync(statement);
    }
    return real.executeAsync(statement)
        .thenCompose(
            page -> {
              if (rowsBehind(page) <= mostRows) {
                return real.executeAsync(statement);
              }
              timeouts.incrementAndGet();
              return CompletableFuture.failedFuture(
                  new ReadTimeoutException(
                      page.getExecutionInfo().getCoordinator(), ConsistencyLevel.ONE, 0, 1, false));
            });
  }

  private static long rowsBehind(AsyncResultSet page) {
    long rows = 0;
    for (Row row : page.currentPage()) {
      rows += row.getColumnDefinitions().contains("count") ? row.getLong("count") : 1;
    }
    return rows;
  }
}
