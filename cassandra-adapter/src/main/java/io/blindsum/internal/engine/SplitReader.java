package io.blindsum.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.blindsum.core.cell.Folding;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.RangeScan.Progress;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Side;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.plan.SplitStatement;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.policy.Aggregation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads one page of a task, and learns from the time that it takes. Thread-safe. */
final class SplitReader extends SplitPacing {
  private final AggregateCall call;
  private final SplitQueries requests;
  private final SplitPages pages;
  private final SplitRecovery recovery;
  private final int groupLimit;
  private final KeyOrder keyOrder;
  private final Map<ProtectedColumn, AdaptiveSumSelectors> selectors = new ConcurrentHashMap<>();

  /** No split needs to give more than {@code groupLimit} groups. */
  SplitReader(AggregateCall call, SplitQueries requests, int groupLimit) {
    super(requests.timeoutNanos);
    this.call = call;
    this.requests = requests;
    this.pages = new SplitPages(call, requests.timeoutNanos);
    this.recovery = new SplitRecovery(call, requests, this);
    this.groupLimit = groupLimit;
    this.keyOrder = call.typed().keyOrder;
  }

  @Override
  public CompletionStage<Progress<SplitTask, Group>> read(SplitTask task) {
    long start = call.clock().nanoTime();
    int pageSize = pages.rowsFor(task);
    // Even building the statement may derive a key, so it runs on the executor too.
    return completedFuture(task)
        .thenComposeAsync(
            same -> task.onServer() ? onServer(task, pageSize) : onClient(task, pageSize),
            call.executor())
        .exceptionallyCompose(error -> recovery.after(task, pageSize, StepFuture.unwrap(error)))
        .whenComplete(
            (progress, error) -> chooser.ended(task.side(), start, call.clock().nanoTime()));
  }

  private CompletionStage<Progress<SplitTask, Group>> onServer(SplitTask task, int pageSize) {
    ServerFolder folder = new ServerFolder(call, this::selectorsOf);
    // Skipped groups would use up a limit. A later page takes its limit from the paging state.
    int limit = task.after() == null ? groupLimit : Integer.MAX_VALUE;
    return page(
        task, pageSize, folder.query(task.split(), limit), folder::rows, row -> true, folder::fold);
  }

  private CompletionStage<Progress<SplitTask, Group>> onClient(SplitTask task, int pageSize) {
    SplitStatement query = call.plan().rowsOf(call.query(), task.split());
    ClientFolder folder = new ClientFolder(call);
    return page(task, pageSize, query, row -> 1, folder::passes, folder::fold)
        .whenComplete((progress, error) -> folder.finish());
  }

  private AdaptiveSumSelectors selectorsOf(ProtectedColumn column) {
    return selectors.computeIfAbsent(
        column, key -> requests.stalls.whileDoing(() -> newSelectors(column)));
  }

  private AdaptiveSumSelectors newSelectors(ProtectedColumn column) {
    AdaptiveSumSelectors created =
        new AdaptiveSumSelectors(
            column, call.ciphers().of(column), call.mode() == Aggregation.SERVER);
    if (created.current instanceof Folding.NativeSum lattice) {
      sizer(Side.SERVER).keepBelow(lattice.maxCells());
    }
    return created;
  }

  private CompletionStage<Progress<SplitTask, Group>> page(
      SplitTask task,
      int pageSize,
      SplitStatement query,
      ToLongFunction<ByteRow> weight,
      Predicate<ByteRow> filter,
      BiConsumer<ByteRow, Group> folder) {
    long start = call.clock().nanoTime();
    SplitTask.PagePosition position = task.page();
    return requests
        .send(query, task.split(), pageSize, position == null ? null : position.state())
        .thenApply(
            page -> {
              FoldedPage folded =
                  requests.stalls.whileDoing(() -> fold(task, page, weight, filter, folder));
              long nanos =
                  call.engine().aggregates.withoutRoundTrip(call.clock().nanoTime() - start);
              recovery.answered();

              chooser.measured(task.side(), start, folded.rows(), nanos);
              pages.saw(task, page.rows().size(), folded.bytes(), nanos);
              return pages.wasTooSmall(task, page, pageSize)
                  ? new Progress<>(List.of(), List.of(task))
                  : proceed(task, folded, page.pagingState(), nanos);
            });
  }

  /**
   * What a page gave.
   *
   * @param open the group that the next page may add to
   * @param rows how many of the table's rows it covered
   */
  private record FoldedPage(List<Group> whole, @Nullable Group open, long rows, long bytes) {}

  private FoldedPage fold(
      SplitTask task,
      Page result,
      ToLongFunction<ByteRow> weight,
      Predicate<ByteRow> filter,
      BiConsumer<ByteRow, Group> folder) {
    SplitTask.PagePosition earlier = task.page();
    Group open = earlier == null ? null : earlier.open();
    long rows = 0;
    long bytes = 0;
    List<@Nullable ByteBuffer> after = task.after();
    List<Group> groups = new ArrayList<>();
    for (ByteRow row : result.rows()) {
      long count = weight.applyAsLong(row);
      rows += count;
      bytes += PageSizer.bytesIn(row); // Another pass would find no row in the processor's cache.
      if (!filter.test(row)) {
        continue;
      }
      List<@Nullable ByteBuffer> key = keyOf(row);
      if (open == null || !open.hasKey(key)) {
        // An empty split has no first row, but an aggregate of the user's still has a result.
        boolean empty = count == 0 && call.plan().opaque().isEmpty();
        if (empty || (after != null && keyOrder.compare(key, after) <= 0)) {
          continue;
        } else if (open != null) {
          groups.add(open);
        }
        // To restart at the group's own token would show the server that one of its rows passed.
        ByteRow restart = call.clauses().filters().isEmpty() ? row : result.rows().get(0);
        open = call.typed().newGroup(key, key.isEmpty() ? null : restart.get(0));
      }
      folder.accept(row, open);
    }
    if (open != null && (result.pagingState() == null || task.onServer())) {
      groups.add(open);
      open = null;
    }
    return new FoldedPage(groups, open, rows, bytes);
  }

  private Progress<SplitTask, Group> proceed(
      SplitTask task, FoldedPage page, @Nullable ByteBuffer state, long pageNanos) {
    SplitTask.PagePosition earlier = task.page();
    long rows = page.rows() + (earlier == null ? 0 : earlier.rows());
    long nanos = pageNanos + (earlier == null ? 0 : earlier.nanos());
    List<Group> groups = page.whole();
    if (state == null) {
      if (task.split() instanceof Split.TokenRange range) {
        sizer(task.side()).finished(range, rows, nanos);
      }
      return new Progress<>(groups, List.of());
    }
    SplitTask rest =
        task.from(
            new SplitTask.PagePosition(state, page.open(), rows, nanos),
            groups.isEmpty() ? task.after() : groups.get(groups.size() - 1).key);
    boolean restarts = task.chosen() && !task.onServer() && chooser.shouldRestartOnServer(rows);
    return new Progress<>(groups, List.of(restarts ? rest.chosenFor(Side.SERVER) : rest));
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
}
