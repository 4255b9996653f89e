package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.internal.driver.ApplicationInfo;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends a job's encrypted statement, and turns the answer into the application's. Thread-safe.
 *
 * @param session the plain session
 * @param application runs a statement of the application's, such as the one for a next page
 */
public record Sender(
    CqlSession session,
    Cells cells,
    EngineExecutor workers,
    Function<Statement<?>, CompletionStage<AsyncResultSet>> application) {

  /** The statement to send for a job, given the cells that its guards expect. */
  Statement<?> encrypt(Job job, long timestamp, List<@Nullable ByteBuffer> expected) {
    return job.encrypt(timestamp, expected, cells, session.getContext());
  }

  /**
   * Sends a job's statement; {@code answered} gets the server's result, and a failure ends the job.
   */
  void send(
      Job job,
      Statement<?> encrypted,
      StepFuture<AsyncResultSet> result,
      Consumer<AsyncResultSet> answered) {

    result.after(
        session.executeAsync(encrypted),
        answered,
        error -> result.completeExceptionally(adopt(job, error)));
  }

  /** Ends the job with the decrypted rows of an answer. */
  void deliver(Job job, AsyncResultSet answer, List<Row> rows, StepFuture<AsyncResultSet> result) {
    ExecutionInfo info = infoOf(job, answer.getExecutionInfo());
    ColumnDefinitions stored = answer.getColumnDefinitions();
    if (stored.size() == 0) {
      result.complete(new ApplicationResultSet(stored, rows, info, application));
      return;
    }
    RowDecoder decoder = job.decoder(stored);
    Runnable decode =
        () -> {
          List<Row> opened = decoder.decode(rows, cells, session.getContext());
          result.complete(new ApplicationResultSet(decoder.columns(), opened, info, application));
        };
    if (decoder.isQuick(rows, cells)) {
      decode.run();
    } else {
      workers.run(result, decode);
    }
  }

  /** Takes the rows out of a page. */
  static List<Row> rowsOf(AsyncResultSet page) {
    List<Row> rows = new ArrayList<>(page.remaining());
    while (page.remaining() > 0) {
      rows.add(page.one());
    }
    return rows;
  }

  private Throwable adopt(Job job, Throwable error) {
    if (error instanceof DriverException failure && failure.getExecutionInfo() != null) {
      failure.setExecutionInfo(infoOf(job, failure.getExecutionInfo()));
    }
    return Errors.explainBatchSize(error);
  }

  private ExecutionInfo infoOf(Job job, ExecutionInfo sent) {
    return new ApplicationInfo(sent, job.source(), sent.getPagingState(), session.getContext());
  }
}
