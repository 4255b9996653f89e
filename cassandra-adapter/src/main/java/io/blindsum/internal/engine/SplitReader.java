package io.blindsum.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.servererrors.FunctionFailureException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.Folding;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.RangeScan.Progress;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.plan.SplitStatement;
import io.blindsum.internal.plan.SumFunctions;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.policy.Aggregation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads one page of a task, and decides what to do when that fails. Thread-safe. */
final class SplitReader extends SplitPacing {
  /** A cluster that answers nothing must not be asked for ever smaller pieces without end. */
  private static final int MOST_TIMEOUTS_IN_A_ROW = 64;

  private static final long MOST_NANOS_OF_TIMEOUTS = TimeUnit.MINUTES.toNanos(2);

  private final AggregateCall call;
  private final SplitQueries requests;

  private final int groupLimit;
  private final Comparator<List<@Nullable ByteBuffer>> keyOrder;
  private final Map<ProtectedColumn, AdaptiveSumSelectors> selectors = new ConcurrentHashMap<>();
  private final AtomicInteger timeoutsInARow = new AtomicInteger();
  private long firstTimeout;
  private volatile boolean functionsUnavailable;

  /** No split needs to give more than {@code groupLimit} groups. */
  SplitReader(AggregateCall call, SplitQueries requests, SplitSizer sizer, int groupLimit) {
    super(sizer);
    this.call = call;
    this.requests = requests;
    this.groupLimit = groupLimit;
    this.keyOrder = call.typed().keyOrder();
  }

  @Override
  public CompletionStage<Progress<SplitTask, Group>> read(SplitTask given) {
    SplitTask task = given.onServer() && functionsUnavailable ? given.onClient() : given;
    // Even building the statement may derive a key, so it runs on the executor too.
    return completedFuture(task)
        .thenComposeAsync(task.onServer() ? this::onServer : this::onClient, call.executor())
        .exceptionallyCompose(error -> recover(task, StepFuture.unwrap(error)));
  }

  private CompletionStage<Progress<SplitTask, Group>> onServer(SplitTask task) {
    ServerFolder folder = new ServerFolder(call, this::selectorsOf);
    // Skipped groups would use up a limit. A later page takes its limit from the paging state.
    int limit = task.after() == null ? groupLimit : Integer.MAX_VALUE;
    return page(task, folder.query(task.split(), limit), folder::rows, folder::fold);
  }

  private CompletionStage<Progress<SplitTask, Group>> onClient(SplitTask task) {
    SplitStatement query = call.plan().rowsOf(call.query(), task.split());
    return page(task, query, row -> 1, new ClientFolder(call)::fold);
  }

  private AdaptiveSumSelectors selectorsOf(ProtectedColumn column) {
    return selectors.computeIfAbsent(column, this::newSelectors);
  }

  private AdaptiveSumSelectors newSelectors(ProtectedColumn column) {
    AdaptiveSumSelectors created = new AdaptiveSumSelectors(column, call.ciphers().of(column));
    if (created.current instanceof Folding.NativeSum lattice) {
      sizer.keepBelow(lattice.maxCells());
    }
    return created;
  }

  private CompletionStage<Progress<SplitTask, Group>> page(
      SplitTask task,
      SplitStatement query,
      ToLongFunction<ByteRow> weight,
      BiConsumer<ByteRow, Group> folder) {
    long start = System.nanoTime();
    SplitTask.PagePosition page = task.page();
    return requests
        .send(query, task.split(), task.pageSize(), page == null ? null : page.state())
        .thenApply(rows -> fold(task, rows, weight, folder, start));
  }

  private Progress<SplitTask, Group> fold(
      SplitTask task,
      Page result,
      ToLongFunction<ByteRow> weight,
      BiConsumer<ByteRow, Group> folder,
      long start) {
    SplitTask.PagePosition earlier = task.page();
    Group open = earlier == null ? null : earlier.open();
    long rows = earlier == null ? 0 : earlier.rows();
    List<@Nullable ByteBuffer> after = task.after();
    List<Group> groups = new ArrayList<>();
    for (ByteRow row : result.rows()) {
      long count = weight.applyAsLong(row);
      rows += count;
      List<@Nullable ByteBuffer> key = keyOf(row);
      if (open == null || !open.hasKey(key)) {
        // An empty split has no first row, but an aggregate of the user's still has a result.
        boolean empty = count == 0 && call.plan().opaque().isEmpty();
        if (empty || (after != null && keyOrder.compare(key, after) <= 0)) {
          continue;
        } else if (open != null) {
          groups.add(open);
        }
        open = call.typed().newGroup(key);
      }
      folder.accept(row, open);
    }
    timeoutsInARow.set(0);
    ByteBuffer state = result.pagingState();
    if (open != null && (state == null || task.onServer())) {
      groups.add(open);
      open = null;
    }
    long nanos = System.nanoTime() - start + (earlier == null ? 0 : earlier.nanos());
    if (state == null) {
      if (task.split() instanceof Split.TokenRange range) {
        sizer.finished(range, rows, nanos);
      }
      return new Progress<>(groups, List.of());
    }
    after = groups.isEmpty() ? after : groups.get(groups.size() - 1).key;
    SplitTask.PagePosition position = new SplitTask.PagePosition(state, open, rows, nanos);
    return new Progress<>(
        groups,
        List.of(new SplitTask(task.split(), task.onServer(), task.pageSize(), after, position)));
  }

  private List<@Nullable ByteBuffer> keyOf(ByteRow row) {
    int size = call.clauses().keys().size();
    if (size == 0) {
      return List.of();
    }
    List<@Nullable ByteBuffer> key = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      key.add(row.get(i));
    }
    return key;
  }

  private CompletionStage<Progress<SplitTask, Group>> recover(SplitTask task, Throwable error) {
    if (error instanceof UnusableSumException unusable) {
      return switch (unusable.remedy) {
        case REPEAT -> goOnWith(task.over(List.of(task.split())));
        case CUT -> cut(task, uncut(unusable), canMoveToClient());
        case CUT_OR_CLIENT -> cut(task, uncut(unusable), call.plan().opaque().isEmpty());
        case CLIENT -> moveToClient(task, new BlindsumException(asError(unusable)));
      };
    } else if (SplitQueries.isTimeout(error)) {
      if (isHopeless()) {
        return failedFuture(error);
      }
      // Once pages flow, a smaller page keeps what has been read, where a cut would lose it.
      return !task.onServer() && task.page() != null && task.pageSize() > 1
          ? goOnWith(withSmallerPages(task))
          : cut(task, error, canMoveToClient());
    } else if (task.onServer() && lacksFunctions(error)) {
      functionsUnavailable = canMoveToClient();
      return moveToClient(task, new BlindsumException(withoutFunctions(), error));
    }
    return failedFuture(error);
  }

  /** Counts a time-out, and says whether there have been too many since the last answer. */
  private synchronized boolean isHopeless() {
    int count = timeoutsInARow.incrementAndGet();
    firstTimeout = count == 1 ? System.nanoTime() : firstTimeout;
    return count > MOST_TIMEOUTS_IN_A_ROW
        || System.nanoTime() - firstTimeout > MOST_NANOS_OF_TIMEOUTS;
  }

  private CompletionStage<Progress<SplitTask, Group>> cut(
      SplitTask task, Throwable cause, boolean orClient) {
    if (task.split() instanceof Split.TokenRange range) {
      sizer.tooLarge(range);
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
              return task.pageSize() > 1 ? goOnWith(withSmallerPages(task)) : failedFuture(cause);
            });
  }

  private static List<SplitTask> withSmallerPages(SplitTask task) {
    int pageSize = Math.max(1, task.pageSize() / 8);
    return List.of(new SplitTask(task.split(), false, pageSize, task.after(), task.page()));
  }

  private boolean canMoveToClient() {
    return call.mode() != Aggregation.SERVER && call.plan().opaque().isEmpty();
  }

  private CompletionStage<Progress<SplitTask, Group>> moveToClient(
      SplitTask task, Throwable otherwise) {
    return canMoveToClient() ? goOnWith(List.of(task.onClient())) : failedFuture(otherwise);
  }

  private static boolean lacksFunctions(Throwable error) {
    String message = String.valueOf(error.getMessage());
    return (error instanceof InvalidQueryException
            || error instanceof UnauthorizedException
            || error instanceof FunctionFailureException)
        && (SumFunctions.isNamedIn(message) || message.contains("functions are disabled"));
  }

  private String withoutFunctions() {
    String keyspace = CqlNames.cql(call.plan().table().keyspace());
    return "The server cannot sum "
        + String.join(
            ", ", selectors.keySet().stream().map(ProtectedColumn::label).sorted().toList())
        + ": Blindsum's functions are not installed, are switched off, or may not be executed by"
        + " this role. Run `blindsum install --keyspace "
        + keyspace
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
