package io.blindsum.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.internal.backend.RangeScan;
import io.blindsum.internal.plan.Side;
import io.blindsum.internal.plan.Split;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** Drives a scan by hand, so that every order of answers can be tried. */
class SplitPacingTest {
  private static final Split.TokenRange WHOLE_RING =
      new Split.TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);

  private record Request(
      SplitTask task, CompletableFuture<RangeScan.Progress<SplitTask, Group>> answer) {
    Split.TokenRange range() {
      return (Split.TokenRange) task.split();
    }
  }

  private final List<Request> open = new ArrayList<>();
  private final SplitPacing pacing =
      new SplitPacing(0) {
        @Override
        public CompletionStage<RangeScan.Progress<SplitTask, Group>> read(SplitTask task) {
          open.add(new Request(task, new CompletableFuture<>()));
          return open.get(open.size() - 1).answer();
        }
      };
  private final SplitSizer pace = pacing.sizer(Side.SERVER);
  private final RangeScan<SplitTask, Group> scan =
      new RangeScan<>(pacing, SplitPacing.MOST_RUNNING);

  @Test
  void should_cover_the_ring_once_and_in_order_whatever_finishes_first_or_times_out() {
    Random random = new Random(3);
    TreeMap<Long, Object> owners = new TreeMap<>();
    for (int node = 0; node < 30; node++) {
      owners.put(random.nextLong(), node % 6);
    }
    Map<Split, Object> splits = InitialSplits.cut(WHOLE_RING, owners);
    splits.forEach((split, owner) -> scan.add(new SplitTask(split, Side.SERVER, 1, null), owner));

    long covered = Long.MIN_VALUE;
    int mostOpen = 0;
    for (CompletableFuture<List<Group>> next = next(); ; next = next()) {
      while (!next.isDone()) {
        mostOpen = Math.max(mostOpen, open.size());
        answer(open.remove(random.nextInt(open.size())), random.nextInt(4) == 0);
      }
      if (next.join().isEmpty()) {
        break;
      }
      for (Group group : next.join()) {
        assertThat(group.key.get(0).getLong(0)).isEqualTo(covered);
        covered = group.key.get(0).getLong(8);
      }
    }

    assertThat(covered).isEqualTo(Long.MAX_VALUE);
    assertThat(mostOpen).isEqualTo(SplitPacing.MOST_RUNNING);
  }

  @Test
  void should_keep_quick_splits_well_below_the_rows_that_one_sum_may_cover() {
    double rowsPerToken = 10_000_000 / WHOLE_RING.width();
    pace.keepBelow(25_000);
    long rows = 0;
    for (int i = 0; i < 10; i++) {
      Split.TokenRange range = (Split.TokenRange) pace.cut(WHOLE_RING).get(0);
      rows = Math.round(range.width() * rowsPerToken);
      pace.finished(range, rows, 1000);
    }

    assertThat(rows).isBetween(3000L, 3200L);
  }

  @Test
  void should_limit_the_requests_to_one_node_and_start_none_after_a_failure() {
    pace.tooLarge(WHOLE_RING);
    scan.add(new SplitTask(WHOLE_RING, Side.SERVER, 1, null), "node");
    CompletableFuture<List<Group>> next = next();
    assertThat(open).hasSize(SplitPacing.MOST_PER_NODE);

    open.remove(2).answer().completeExceptionally(new IllegalStateException());
    answer(open.remove(0), false);

    assertThat(next).isCompletedExceptionally();
    assertThat(open).hasSize(SplitPacing.MOST_PER_NODE - 2);
  }

  @Test
  void should_read_an_empty_table_in_three_requests() {
    scan.add(new SplitTask(WHOLE_RING, Side.SERVER, 1, null), "node");
    CompletableFuture<List<Group>> next = next();
    int requests = 0;
    for (; !next.isDone(); requests++) {
      Request request = open.remove(0);
      pace.finished(request.range(), 0, 1_000_000);
      request.answer().complete(new RangeScan.Progress<>(List.of(), List.of()));
    }

    assertThat(requests).isEqualTo(3);
  }

  @Test
  void should_cut_only_where_the_replicas_change() {
    TreeMap<Long, Object> owners = new TreeMap<>(Map.of(-50L, "a", 0L, "b", 10L, "b", 90L, "c"));

    assertThat(InitialSplits.cut(new Split.TokenRange(-60, 100), owners))
        .containsExactly(
            Map.entry(new Split.TokenRange(-60, -50), "a"),
            Map.entry(new Split.TokenRange(-50, 10), "b"),
            Map.entry(new Split.TokenRange(10, 90), "c"),
            Map.entry(new Split.TokenRange(90, 100), "a"));
  }

  @Test
  void should_halve_down_to_one_token() {
    assertThat(WHOLE_RING.halves())
        .containsExactly(
            new Split.TokenRange(Long.MIN_VALUE, -1), new Split.TokenRange(-1, Long.MAX_VALUE));
    assertThat(new Split.TokenRange(4, 6).halves()).hasSize(2);
    assertThat(new Split.TokenRange(5, 6).halves()).isEmpty();
  }

  private CompletableFuture<List<Group>> next() {
    return scan.next().toCompletableFuture();
  }

  /** A range that does not time out gives one group, whose key is the range. */
  private void answer(Request request, boolean timesOut) {
    Split.TokenRange range = request.range();
    if (timesOut) {
      pace.tooLarge(range);
      request
          .answer()
          .complete(new RangeScan.Progress<>(List.of(), request.task().over(range.halves())));
      return;
    }
    pace.finished(range, (long) (range.width() / 0x1p42), 1_000_000);
    ByteBuffer key = ByteBuffer.allocate(16).putLong(0, range.after()).putLong(8, range.through());
    Group group =
        new Group(List.of(key), null, new Fold[0], Comparator.comparing(each -> each.get(0)));
    request.answer().complete(new RangeScan.Progress<>(List.of(group), List.of()));
  }
}
