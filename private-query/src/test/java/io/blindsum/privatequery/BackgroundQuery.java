package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.blindsum.privatequery.route.Route;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A query that is asked on a thread of its own, and the reports on it. */
final class BackgroundQuery {
  static final Duration PATIENCE = Duration.ofMinutes(2);

  final List<QueryProgress> reports = new CopyOnWriteArrayList<>();
  private final FutureTask<Answer> result;
  private final Thread thread;

  BackgroundQuery(Analyst analyst, String sql) {
    result = new FutureTask<>(() -> analyst.ask(sql, Route.AUTO, reports::add));
    thread = new Thread(result);
    thread.start();
  }

  BackgroundQuery awaitReport(Predicate<QueryProgress> wanted) {
    await().atMost(PATIENCE).until(() -> reports.stream().anyMatch(wanted) || result.isDone());
    assertThat(reports).anyMatch(wanted);
    return this;
  }

  void interrupt() {
    thread.interrupt();
  }

  boolean isDone() {
    return result.isDone();
  }

  Answer answer() throws Exception {
    return result.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  Throwable failure() {
    Throwable thrown = catchThrowable(this::answer);
    assertThat(thrown).isInstanceOf(ExecutionException.class);
    return thrown.getCause();
  }
}
