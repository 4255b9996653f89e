package io.blindsum.internal.engine;

import static io.blindsum.internal.backend.FakeBackend.columns;
import static io.blindsum.internal.backend.FakeBackend.page;
import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.internal.backend.FakeBackend.Sent;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the server sees of a filter, and how long the client may take over one. */
class FilterPagerTest extends EngineTestBase {
  private static final int PAGE = FilterPager.LEAST_FETCHED_ROWS;
  private static final List<ResultColumn> COLUMNS =
      columns("staff", "id int", "salary blob", "token bigint");

  /** The ids, tokens and salaries all count up from zero. */
  private final List<ByteRow> table =
      IntStream.range(0, 4 * PAGE)
          .mapToObj(i -> new ByteRow(bytesOf(i), cell(i, i), bytesOf((long) i)))
          .toList();

  private final List<String> seenByServer = new CopyOnWriteArrayList<>();

  @BeforeEach
  void serveTheTable() {
    backend.preparedColumns = COLUMNS;
    backend.responder =
        sent -> {
          ByteBuffer state = sent.attributes().pagingState;
          int from = state == null ? 0 : state.getInt(state.position());
          int to = Math.min(table.size(), from + sent.attributes().pageSizeInForce());
          seenByServer.add(sent.text() + " " + sent.values().asList() + " " + from + ".." + to);
          return page(
              COLUMNS,
              to < table.size() ? bytesOf(to) : null,
              table.subList(from, to).toArray(ByteRow[]::new));
        };
    // This teaches the session the size of the rows.
    start(atLeast(0, "")).join();
    seenByServer.clear();
  }

  @Test
  void should_show_the_server_only_the_page_in_which_a_limit_is_reached() {
    assertThat(idsOf(start(atLeast(PAGE + 1, "LIMIT 2")).join()))
        .containsExactly(PAGE + 1, PAGE + 2);
    List<String> first = List.copyOf(seenByServer);
    seenByServer.clear();

    assertThat(idsOf(start(atLeast(2 * PAGE - 1, "LIMIT 1")).join())).containsExactly(2 * PAGE - 1);
    assertThat(seenByServer).isEqualTo(first).hasSize(2);
  }

  @Test
  void should_go_on_without_a_request_and_resume_from_the_start_of_the_servers_page() {
    FakeRequest.Answer first = start(atLeast(PAGE + 500, "")).join();
    FakeRequest next =
        atLeast(PAGE + 500, "").with(each -> each.pagingState = first.page().pagingState());
    seenByServer.clear();

    assertThat(idsOf(first.cursor().execute(next).toCompletableFuture().join()))
        .containsExactly(PAGE + 503, PAGE + 504, PAGE + 505);
    assertThat(seenByServer).isEmpty();
    assertThat(idsOf(first.cursor().execute(next).toCompletableFuture().join()))
        .containsExactly(PAGE + 503, PAGE + 504, PAGE + 505);
    assertThat(seenByServer).singleElement().asString().endsWith(PAGE + ".." + 2 * PAGE);
  }

  @Test
  void should_not_resume_groups_at_the_token_of_one_that_passed() {
    List<ResultColumn> grouped =
        columns("staff", "token bigint", "id int", "id int", "salary blob");
    backend.preparedColumns =
        Stream.concat(columns("staff", "count bigint").stream(), grouped.stream()).toList();
    List<Long> starts = new CopyOnWriteArrayList<>();
    backend.responder =
        sent -> {
          long after = sent.values().getLong(0);
          long through = sent.values().getLong(1);
          starts.add(after);
          return page(
              grouped,
              null,
              IntStream.range(100, 108)
                  .filter(i -> i > after && i <= through)
                  .mapToObj(i -> new ByteRow(bytesOf((long) i), bytesOf(i), bytesOf(i), cell(i, i)))
                  .toArray(ByteRow[]::new));
        };
    String cql = "SELECT id FROM staff WHERE salary > 104 GROUP BY id ALLOW FILTERING";
    FakeRequest.Answer first = start(request(cql).with(each -> each.pageSize = 1)).join();
    starts.clear();

    FakeRequest.Answer rest =
        start(request(cql).with(each -> each.pagingState = first.page().pagingState())).join();

    assertThat(idsOf(first)).containsExactly(105);
    assertThat(idsOf(rest)).containsExactly(106, 107);
    assertThat(Collections.min(starts)).isEqualTo(99);
  }

  @Test
  void should_scan_for_longer_than_the_time_out_and_stop_when_cancelled() throws Exception {
    backend.responder = sent -> null;
    var result = start(atLeast(Integer.MAX_VALUE, ""));
    for (int i = 0; i < 5; i++) {
      Sent sent = backend.next();
      clock.advance(sent.attributes().timeoutInForce().minusMillis(1));
      sent.answer().complete(page(COLUMNS, bytesOf(i), table.get(i)));
    }
    Sent last = backend.next();

    assertThat(result.cancel(false)).isTrue();
    assertThat(failureOf(last.answer())).isInstanceOf(CancellationException.class);
  }

  @Test
  void should_refuse_a_bad_value_before_it_sends_anything() {
    FakeRequest select =
        request("SELECT id FROM staff WHERE salary >= ? ALLOW FILTERING", bytesOf(1L));

    assertThat(failureOf(start(select)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("shop.staff.salary");
    assertThat(seenByServer).isEmpty();
  }

  private FakeRequest atLeast(int salary, String limit) {
    return request(
            "SELECT id FROM staff WHERE salary >= ? " + limit + " ALLOW FILTERING", bytesOf(salary))
        .with(each -> each.pageSize = 3);
  }

  private static List<Integer> idsOf(FakeRequest.Answer answer) {
    return answer.page().rows().stream().map(row -> row.get(0, TypeCodecs.INT)).toList();
  }
}
