package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.RangeScan;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.expression.Expression;
import io.blindsum.internal.plan.AggregateSelect;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Side;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs an aggregating statement and returns its result page by page. One page may be asked for at a
 * time, from any thread. No method blocks.
 */
final class AggregatePager {

  private final AggregateCall call;
  private final SplitQueries requests;
  private final RangeScan<SplitTask, Group> scan;
  private final int pageSize;
  private final RowLimits limits;

  /** Groups not yet returned. The last is whole only once another follows, or the scan ends. */
  private final List<Group> pending = new ArrayList<>();

  private long pageBytes;
  private boolean scanned;
  private @Nullable ClientPagingState position;

  /**
   * Starts at the statement's paging state, and sends nothing yet.
   *
   * @throws Refusal if the statement cannot run in this mode, or a limit is invalid
   */
  AggregatePager(AggregateCall call) {
    AggregateSelect plan = call.plan();
    plan.requireRunsIn(call.mode());
    this.call = call;
    this.requests = new SplitQueries(call);
    this.limits = RowLimits.of(call.clauses().select(), call.markers());
    Attributes attributes = call.attributes().get();
    this.pageSize = attributes.pageSizeInForce();
    ByteBuffer state = attributes.pagingState;
    this.position =
        state == null ? null : ClientPagingState.read(state, call.clauses().keys().size());
    List<@Nullable ByteBuffer> after = position == null ? null : position.key();
    int splitPage = SplitPages.mostRows(pageSize);
    int groupLimit = call.clauses().limitsSplits() ? limits.total() : Integer.MAX_VALUE;
    this.scan =
        new RangeScan<>(new SplitReader(call, requests, groupLimit), SplitPacing.MOST_RUNNING);
    Side planned = plan.sideIn(call.mode());
    Side side =
        planned == Side.EITHER && !call.engine().aggregates.hasFunctions(plan.table().keyspace())
            ? Side.CLIENT
            : planned;
    InitialSplits.splits(call, position == null ? null : position.restart())
        .forEach((split, owner) -> scan.add(new SplitTask(split, side, splitPage, after), owner));
  }

  /** The next page. Cancelling the future stops the statement's work for good. */
  @SuppressWarnings("FutureReturnValueIgnored") // The page itself reports every outcome.
  CompletableFuture<Page> next() {
    CompletableFuture<Page> page = new CompletableFuture<>();
    page.whenComplete(
        (done, error) -> {
          if (error != null) {
            scan.fail(error);
          }
          if (error != null || done.pagingState() == null) {
            requests.cancel();
          }
        });
    pageBytes = 0;
    requests.stalls.watch(page);
    fill(new ArrayList<>(), page);
    return page;
  }

  private void fill(List<ByteRow> rows, CompletableFuture<Page> page) {
    CompletableFuture.supplyAsync(() -> take(rows), call.executor())
        .thenAccept(
            full -> {
              if (full) {
                page.complete(finish(rows));
              } else {
                scan.next()
                    .thenAccept(
                        groups -> {
                          scanned = groups.isEmpty();
                          Group.append(pending, groups);
                          fill(rows, page);
                        })
                    .exceptionally(error -> fail(page, error));
              }
            })
        .exceptionally(error -> fail(page, error));
  }

  private static @Nullable Void fail(CompletableFuture<Page> page, Throwable error) {
    page.completeExceptionally(StepFuture.unwrap(error));
    return null;
  }

  /** Moves whole groups into the page, and says whether it is ready. */
  private boolean take(List<ByteRow> rows) {
    if (scanned && pending.isEmpty() && !isGrouped()) {
      pending.add(call.typed().newGroup(List.of(), null));
    }
    int whole = scanned ? pending.size() : pending.size() - 1;
    int taken = 0;
    while (taken < whole && !isFull(rows)) {
      Group group = pending.get(taken++);
      int inPartition =
          position != null && samePartition(position, group) ? position.inPartition() : 0;
      if (inPartition < limits.perPartition()) {
        ByteRow row =
            call.typed().rows.row(new Expression.Scope(group.results(), call.rows().constants()));
        rows.add(row);
        pageBytes += PageSizer.bytesIn(row);
        position = new ClientPagingState(group.key, returned() + 1, inPartition + 1, group.restart);
      }
    }
    pending.subList(0, taken).clear();
    return scanned || isFull(rows);
  }

  private boolean isFull(List<ByteRow> rows) {
    return rows.size() == pageSize
        || pageBytes >= PageSizer.PAGE_BYTES
        || returned() >= limits.total();
  }

  private Page finish(List<ByteRow> rows) {
    ByteBuffer state =
        position != null && !pending.isEmpty() && returned() < limits.total()
            ? position.toBytes()
            : null;
    return requests.pageOf(rows, state);
  }

  private boolean samePartition(ClientPagingState last, Group group) {
    return KeyOrder.partitionOf(call.clauses(), last.key())
        .equals(KeyOrder.partitionOf(call.clauses(), group.key));
  }

  private int returned() {
    return position == null ? 0 : position.returned();
  }

  private boolean isGrouped() {
    return !call.clauses().keys().isEmpty();
  }
}
