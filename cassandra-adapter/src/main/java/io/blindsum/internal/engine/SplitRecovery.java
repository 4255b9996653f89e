package io.blindsum.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.servererrors.FunctionFailureException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.ProtocolError;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.RangeScan.Progress;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.AggregateTerm;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.plan.SumFunctions;
import io.blindsum.policy.Aggregation;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Decides how one aggregate goes on after a request of it has failed. Thread-safe. */
final class SplitRecovery {
  /** A cluster that fails at once must not be asked for ever smaller pieces without end. */
  private static final int MOST_TIMEOUTS_IN_A_ROW = 64;

  private final AggregateCall call;
  private final SplitQueries requests;
  private final SplitPacing pacing;
  private final AtomicInteger timeoutsInARow = new AtomicInteger();

  SplitRecovery(AggregateCall call, SplitQueries requests, SplitPacing pacing) {
    this.call = call;
    this.requests = requests;
    this.pacing = pacing;
  }

  void answered() {
    timeoutsInARow.set(0);
  }

  /** What replaces a task whose request for so many rows failed. */
  CompletionStage<Progress<SplitTask, Group>> after(SplitTask task, int pageSize, Throwable error) {
    if (error instanceof UnusableSumException unusable) {
      return switch (unusable.remedy) {
        case REPEAT -> goOnWith(task.over(List.of(task.split())));
        case CUT -> cut(task, pageSize, uncut(unusable), canMoveToClient());
        case CUT_OR_CLIENT -> cut(task, pageSize, uncut(unusable), call.plan().opaque().isEmpty());
        case CLIENT -> moveToClient(task, new BlindsumException(asError(unusable)));
      };
    } else if (SplitQueries.isTimeout(error)) {
      if (timeoutsInARow.incrementAndGet() > MOST_TIMEOUTS_IN_A_ROW) {
        return failedFuture(error);
      }
      // Once pages flow, a smaller page keeps what has been read, where a cut would lose it.
      return !task.onServer() && task.page() != null && pageSize > 1
          ? goOnWith(withSmallerPages(task, pageSize))
          : cut(task, pageSize, error, canMoveToClient());
    } else if (task.onServer() && (lacksFunctions(error) || failedInOurFunction(error))) {
      call.engine().aggregates.functionsFailed(call.plan().table().keyspace());
      return moveToClient(task, new BlindsumException(withoutFunctions(), error));
    } else if (task.onServer()
        && (error instanceof FunctionFailureException || refusedPagingState(task, error))) {
      return moveToClient(task, error);
    } else if (task.onServer() && metEmptyValue(error) && !summedColumns().isEmpty()) {
      String reason = "the server cannot sum " + summedColumns() + ": a stored value may be empty";
      return after(
          task, pageSize, new UnusableSumException(UnusableSumException.Remedy.CLIENT, reason));
    }
    return failedFuture(error);
  }

  private CompletionStage<Progress<SplitTask, Group>> cut(
      SplitTask task, int pageSize, Throwable cause, boolean orClient) {
    if (task.split() instanceof Split.TokenRange range) {
      pacing.sizer(task.side()).tooLarge(range);
    }
    return new Splitter(call, requests)
        .cut(task.split(), task.pageSize())
        .exceptionallyCompose(
            e -> SplitQueries.isTimeout(e) ? completedFuture(List.of()) : failedFuture(e))
        .thenCompose(
            pieces -> {
              if (!pieces.isEmpty()) {
                return goOnWith(task.over(pieces));
              } else if (task.onServer()) {
                return orClient ? goOnWith(List.of(task.onClient())) : failedFuture(cause);
              }
              return pageSize > 1
                  ? goOnWith(withSmallerPages(task, pageSize))
                  : failedFuture(cause);
            });
  }

  private static List<SplitTask> withSmallerPages(SplitTask task, int pageSize) {
    return List.of(task.withPageSize(Math.max(1, pageSize / 8)));
  }

  private boolean canMoveToClient() {
    return call.mode() != Aggregation.SERVER && call.plan().opaque().isEmpty();
  }

  private CompletionStage<Progress<SplitTask, Group>> moveToClient(
      SplitTask task, Throwable otherwise) {
    pacing.chooser.ruleOutServer();
    return canMoveToClient() ? goOnWith(List.of(task.onClient())) : failedFuture(otherwise);
  }

  /** Cassandra can refuse its own paging state for groups. */
  private static boolean refusedPagingState(SplitTask task, Throwable error) {
    return task.page() != null && error instanceof ProtocolError;
  }

  /** Cassandra 4.1 fails in this way when its own sum meets a blob with no bytes. */
  private static boolean metEmptyValue(Throwable error) {
    return error instanceof ServerError
        && String.valueOf(error.getMessage()).contains("NullPointerException");
  }

  /** The server's message may not name the function, but the statement may call no other. */
  private boolean failedInOurFunction(Throwable error) {
    return error instanceof FunctionFailureException
        && call.plan().inputs().stream().noneMatch(input -> input.text().text().contains("("));
  }

  private static boolean lacksFunctions(Throwable error) {
    String message = String.valueOf(error.getMessage());
    return (error instanceof InvalidQueryException
            || error instanceof UnauthorizedException
            || error instanceof FunctionFailureException)
        && (SumFunctions.isNamedIn(message) || message.contains("functions are disabled"));
  }

  private String summedColumns() {
    return call.plan().aggregates().stream()
        .filter(AggregateTerm::isTotal)
        .flatMap(
            each ->
                each.source() instanceof AggregateTerm.EncryptedInput cells
                    ? Stream.of(cells.column().label())
                    : Stream.empty())
        .distinct()
        .sorted()
        .collect(joining(", "));
  }

  private String withoutFunctions() {
    return "The server cannot sum "
        + summedColumns()
        + ": Blindsum's functions are not installed, are switched off, or may not be executed by"
        + " this role. Run `blindsum install --keyspace "
        + CqlNames.cql(call.plan().table().keyspace())
        + "`, or "
        + wayOut();
  }

  private String asError(UnusableSumException unusable) {
    return "No result, because " + unusable.getMessage() + ". To open each cell, " + wayOut();
  }

  private BlindsumException uncut(UnusableSumException unusable) {
    return new BlindsumException(
        "A part of %s cannot be split further, and %s. To page through it, %s"
            .formatted(call.plan().table().cql(), unusable.getMessage(), wayOut()));
  }

  private String wayOut() {
    return call.plan()
        .opaque()
        .map(opaque -> "select " + opaque.label() + " in a statement of its own")
        .orElse("use aggregation = auto");
  }

  private static CompletionStage<Progress<SplitTask, Group>> goOnWith(List<SplitTask> tasks) {
    return completedFuture(new Progress<>(List.of(), tasks));
  }
}
