package io.blindsum.internal.engine;

import static io.blindsum.internal.backend.FakeBackend.columns;
import static io.blindsum.internal.backend.FakeBackend.page;
import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.internal.backend.Page;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Pages of reads and of aggregates, on a table of 3,000 rows whose one plain value has any size.
 */
class PageBytesTest extends EngineTestBase {
  private static final int ROWS = 3000;
  private static final int LARGE = 500_000;

  private final List<Integer> asked = new CopyOnWriteArrayList<>();

  @Test
  void should_never_ask_for_more_large_rows_than_make_four_megabytes() {
    serve(row -> LARGE);

    assertThat(pageLengths("SELECT photo FROM notes", 5000)).hasSize(ROWS / 8).containsOnly(8);
    assertThat(asked).hasSize(ROWS / 8).containsOnly(8);
  }

  @Test
  void should_give_small_rows_in_whole_pages_of_one_request_each_and_remember_their_size() {
    serve(row -> 10);

    assertThat(pageLengths("SELECT photo FROM notes", 1000)).containsExactly(1000, 1000, 1000);
    assertThat(pageLengths("SELECT photo FROM notes LIMIT 9999", 2000)).containsExactly(2000, 1000);
    assertThat(asked).containsExactly(8, 128, 1000, 1000, 1000, 2000, 2000);
  }

  @Test
  void should_not_take_the_size_of_other_selectors() {
    serve(row -> 8);
    pageLengths("SELECT writetime(photo) FROM notes", 5000);
    serve(row -> LARGE);

    pageLengths("SELECT photo FROM notes", 5000);

    assertThat(asked).containsOnly(8);
  }

  @Test
  void should_follow_rows_that_grow_and_shrink_again() {
    serve(row -> row >= 100 && row < 400 ? LARGE : 10);

    List<Integer> lengths = pageLengths("SELECT photo FROM notes", 100);

    assertThat(lengths.subList(0, 4)).containsExactly(100, 100, 8, 8);
    assertThat(lengths.get(lengths.size() - 2)).isEqualTo(100);
  }

  @Test
  void should_keep_a_closing_session_open_for_a_read_that_may_ask_again() throws Exception {
    serve(row -> 4);
    pageLengths("SELECT id FROM notes", 5000);
    backend.responder = sent -> null;
    var read = start("SELECT photo FROM notes");
    AtomicBoolean idle = new AtomicBoolean();

    executor.whenIdle(() -> idle.set(true));

    assertThat(idle).isFalse();
    backend.next().reply(List.of());
    assertThat(read).isCompleted();
  }

  @Test
  void should_leave_the_page_size_of_a_plain_sum_alone() {
    serve(row -> 4);

    pageLengths("SELECT sum(id) FROM notes", 5000);

    assertThat(asked).containsExactly(5000);
  }

  @Test
  void should_limit_the_pages_that_an_aggregate_reads() {
    backend.preparedColumns = columns("notes", "count bigint", "photo blob", "id int", "body blob");
    serve(row -> LARGE, bytesOf(1), null);

    Page result = start("SELECT max(photo), count(body) FROM notes WHERE id = 1").join().page();

    assertThat(result.rows().get(0).get(0).remaining()).isEqualTo(LARGE);
    assertThat(asked.get(0)).isEqualTo(8);
    assertThat(asked.subList(1, asked.size())).hasSizeGreaterThan(700).allMatch(rows -> rows <= 4);
  }

  /**
   * Serves rows that start with a value of the given length. The paging state is a row's number.
   */
  private void serve(IntUnaryOperator length, ByteBuffer... rest) {
    ByteBuffer bytes = ByteBuffer.allocate(LARGE);
    asked.clear();
    backend.responder =
        sent -> {
          ByteBuffer state = sent.attributes().pagingState;
          int size = sent.attributes().pageSizeInForce();
          int from = state == null ? 0 : state.getInt(0);
          int to = Math.min(ROWS, from + size);
          asked.add(size);
          return page(
              columns("notes", "photo blob"),
              to == ROWS ? null : bytesOf(to),
              IntStream.range(from, to)
                  .mapToObj(
                      row ->
                          Stream.concat(
                              Stream.of(bytes.slice(0, length.applyAsInt(row))),
                              Arrays.stream(rest)))
                  .map(values -> new ByteRow(values.toArray(ByteBuffer[]::new)))
                  .toArray(ByteRow[]::new));
        };
  }

  private List<Integer> pageLengths(String cql, int pageSize) {
    List<Integer> lengths = new ArrayList<>();
    Page page = null;
    do {
      ByteBuffer state = page == null ? null : page.pagingState();
      page =
          start(
                  request(cql)
                      .with(each -> each.pageSize = pageSize)
                      .with(each -> each.pagingState = state))
              .join()
              .page();
      lengths.add(page.rows().size());
    } while (page.pagingState() != null);
    return lengths;
  }
}
