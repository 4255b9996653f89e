package io.blindsum.internal.engine;

import static io.blindsum.internal.backend.FakeBackend.columns;
import static io.blindsum.internal.backend.FakeBackend.page;
import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.servererrors.ProtocolError;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.internal.backend.FakeBackend.Sent;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.policy.Aggregation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateHandlerTest extends EngineTestBase {
  private static final String SUM = "SELECT sum(salary) FROM staff";
  private static final List<ResultColumn> SALARY = columns("staff", "id int", "salary blob");

  /** The salaries 1 to 64, each under a token of its own. */
  private final NavigableMap<Long, ByteBuffer> rows = new TreeMap<>();

  @BeforeEach
  void fillTable() {
    backend.preparedColumns = columns("staff", "count bigint", "id int", "salary blob");
    for (int salary = 1; salary <= 64; salary++) {
      long token = ((long) salary << 58) - 1;
      rows.put(token, cell(idOf(token), salary));
    }
  }

  @Test
  void should_cut_ranges_that_time_out_and_count_each_row_once() {
    AtomicInteger timeouts = new AtomicInteger();
    backend.responder =
        sent -> {
          Map<Long, ByteBuffer> cells = rangeOf(sent);
          if (cells.size() > 5) {
            timeouts.incrementAndGet();
            throw new DriverTimeoutException("timed out");
          }
          return page(
              SALARY,
              null,
              cells.entrySet().stream()
                  .map(row -> new ByteRow(bytesOf(idOf(row.getKey())), row.getValue()))
                  .toArray(ByteRow[]::new));
        };

    assertThat(start(SUM).join().page().rows().get(0).get(0)).isEqualTo(bytesOf(64 * 65 / 2));
    assertThat(timeouts).hasPositiveValue();
  }

  @Test
  void should_go_on_from_the_same_place_with_smaller_pages_after_a_time_out() throws Exception {
    var result = start(SUM + " WHERE id = 1");

    backend.next().answer().complete(page(SALARY, bytesOf(42), new ByteRow(bytesOf(1), cell(5))));
    Sent failed = backend.next();
    failed.answer().completeExceptionally(new DriverTimeoutException("timed out"));
    Sent again = backend.next();
    again.reply(SALARY, new ByteRow(bytesOf(1), cell(6)));

    assertThat(again.attributes().pagingState).isEqualTo(bytesOf(42));
    assertThat(again.attributes().pageSize).isLessThan(failed.attributes().pageSize);
    assertThat(result.join().page().rows().get(0).get(0)).isEqualTo(bytesOf(11));
  }

  @Test
  void should_read_the_rows_if_the_server_refuses_its_own_paging_state_for_groups()
      throws Exception {
    backend.preparedColumns =
        columns("shifts", "count bigint", "id int", "id int", "start timestamp", "salary blob");
    var result =
        start(
            request("SELECT count(salary) FROM shifts WHERE id IN (1, 2) GROUP BY id")
                .with(
                    each ->
                        each.profile =
                            each.profile.withString(Aggregation.PROFILE_OPTION, "auto")));
    backend
        .next()
        .answer()
        .complete(page(List.of(), bytesOf(42), new ByteRow(bytesOf(1), bytesOf(5L), bytesOf(5L))));

    backend
        .next()
        .answer()
        .completeExceptionally(new ProtocolError(null, "Invalid value for the paging state"));
    Sent again = backend.next();
    again.reply(
        List.of(),
        new ByteRow(bytesOf(1), bytesOf(1), bytesOf(0L), null),
        new ByteRow(bytesOf(2), bytesOf(2), bytesOf(0L), null));

    assertThat(again.text()).doesNotContain("GROUP BY");
    assertThat(result.join().page().rows()).map(row -> row.getLong(0)).containsExactly(5L, 0L);
  }

  @Test
  void should_give_up_on_a_cluster_that_answers_nothing() {
    backend.responder =
        sent -> {
          throw new DriverTimeoutException("timed out");
        };

    assertThat(failureOf(start(SUM))).isInstanceOf(DriverTimeoutException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void should_page_through_groups_by_the_cursor_or_by_a_saved_state(boolean saved) {
    backend.preparedColumns =
        columns("staff", "count bigint", "token bigint", "id int", "id int", "salary blob");
    backend.responder =
        sent ->
            page(
                List.of(),
                null,
                rangeOf(sent).entrySet().stream()
                    .map(
                        row ->
                            new ByteRow(
                                bytesOf(row.getKey()),
                                bytesOf(idOf(row.getKey())),
                                bytesOf(idOf(row.getKey())),
                                row.getValue()))
                    .toArray(ByteRow[]::new));
    List<Integer> sums = new ArrayList<>();
    List<Integer> sizes = new ArrayList<>();

    FakeRequest.Answer answer = null;
    do {
      ByteBuffer state = answer == null ? null : answer.page().pagingState();
      FakeRequest request =
          request(SUM + " GROUP BY id")
              .with(each -> each.pageSize = 30)
              .with(each -> each.pagingState = state);
      answer =
          (answer == null || saved ? engine : answer.cursor())
              .execute(request)
              .toCompletableFuture()
              .join();
      answer.page().rows().forEach(row -> sums.add(row.get(0, TypeCodecs.INT)));
      sizes.add(answer.page().rows().size());
    } while (answer.page().pagingState() != null);

    assertThat(sizes).containsExactly(30, 30, 4);
    assertThat(sums)
        .isEqualTo(
            rows.entrySet().stream()
                .map(row -> salaryIn("staff", idOf(row.getKey()), row.getValue()))
                .toList());
  }

  private Map<Long, ByteBuffer> rangeOf(Sent sent) {
    if (sent.text().startsWith("SELECT DISTINCT")) {
      throw new DriverTimeoutException("timed out");
    }
    return rows.subMap(sent.values().getLong(0), false, sent.values().getLong(1), true);
  }

  private static int idOf(long token) {
    return (int) (token >> 32);
  }
}
