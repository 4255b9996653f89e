package io.blindsum.session;

import com.datastax.dse.driver.api.core.cql.reactive.ReactiveResultSet;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** The ways to run a statement, each of which reads every page. */
enum CallStyle {
  SYNC {
    @Override
    Answer run(CqlSession session, Statement<?> statement) {
      ResultSet result = session.execute(statement);
      return new Answer(result.getColumnDefinitions(), result.wasApplied(), result.all());
    }
  },
  ASYNC {
    @Override
    Answer run(CqlSession session, Statement<?> statement) {
      return allPages(session.executeAsync(statement), AsyncResultSet::fetchNextPage);
    }
  },
  SAVED_STATES {
    @Override
    Answer run(CqlSession session, Statement<?> statement) {
      return allPages(
          session.executeAsync(statement),
          page ->
              session.executeAsync(
                  statement.setPagingState(page.getExecutionInfo().getPagingState())));
    }
  },
  REACTIVE {
    @Override
    Answer run(CqlSession session, Statement<?> statement) {
      ReactiveResultSet result = session.executeReactive(statement);
      List<Row> rows = new ArrayList<>(all(result));
      return new Answer(
          all(result.getColumnDefinitions()).get(0), all(result.wasApplied()).get(0), rows);
    }
  };

  static final List<CallStyle> ALL = List.of(values());

  record Answer(ColumnDefinitions columns, boolean applied, List<Row> rows) {}

  abstract Answer run(CqlSession session, Statement<?> statement);

  private static Answer allPages(
      CompletionStage<AsyncResultSet> first,
      Function<AsyncResultSet, CompletionStage<AsyncResultSet>> next) {
    AsyncResultSet page = join(first);
    Answer answer = new Answer(page.getColumnDefinitions(), page.wasApplied(), new ArrayList<>());
    page.currentPage().forEach(answer.rows()::add);
    while (page.hasMorePages()) {
      page = join(next.apply(page));
      page.currentPage().forEach(answer.rows()::add);
    }
    return answer;
  }

  private static <T> List<T> all(Publisher<T> publisher) {
    CompletableFuture<List<T>> done = new CompletableFuture<>();
    publisher.subscribe(
        new Subscriber<T>() {
          private final List<T> items = new ArrayList<>();

          @Override
          public void onSubscribe(Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
          }

          @Override
          public void onNext(T item) {
            items.add(item);
          }

          @Override
          public void onError(Throwable error) {
            done.completeExceptionally(error);
          }

          @Override
          public void onComplete() {
            done.complete(items);
          }
        });
    return join(done);
  }

  private static <T> T join(CompletionStage<T> stage) {
    try {
      return stage.toCompletableFuture().orTimeout(2, TimeUnit.MINUTES).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
