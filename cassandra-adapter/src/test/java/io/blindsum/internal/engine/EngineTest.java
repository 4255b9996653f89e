package io.blindsum.internal.engine;

import static io.blindsum.internal.backend.FakeBackend.columns;
import static io.blindsum.internal.backend.FakeBackend.page;
import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.backend.FakeBackend.Sent;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.FakeSchema;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.ResultCells;
import io.blindsum.internal.value.ByteRow;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads, writes, planning again and cancelling. */
class EngineTest extends EngineTestBase {
  private static final List<ResultColumn> SALARY =
      List.of(
          columns("staff", "salary blob").get(0),
          new ResultColumn(
              FakeSchema.SHOP,
              CqlNames.parse("staff"),
              ResultCells.hiddenName(CqlNames.parse("id")),
              DataTypes.INT));

  @Test
  void should_send_a_cell_with_the_timestamp_of_the_call() throws Exception {
    var result = start(request("INSERT INTO staff (id, salary) VALUES (1, ?)", bytesOf(777)));

    Sent sent = backend.next();
    assertThat(sent.text()).isEqualTo("INSERT INTO shop.staff (id, salary) VALUES (?, ?)");
    assertThat(salaryIn("staff", sent.values().get(1))).isEqualTo(777);
    assertThat(sent.attributes().timestamp).isEqualTo(FakeRequest.TIMESTAMP);
    assertThat(result).isNotDone();
    sent.acknowledge();
    assertThat(result.join().page().rows()).isEmpty();
  }

  @Test
  void should_keep_the_order_of_a_batch_with_plain_statements() throws Exception {
    FakeRequest log = request("DELETE FROM log WHERE id = 1");
    var result =
        start(request("").of(log, request("UPDATE staff SET salary = 777 WHERE id = 1"), log));

    Sent sent = backend.next();
    sent.acknowledge();

    assertThat(((Query.BatchQuery) sent.query()).queries())
        .map(query -> ((Query.TextQuery) query).text())
        .containsExactly(log.text(), "UPDATE shop.staff SET salary = ? WHERE id = ?", log.text());
    assertThat(failureOf(result)).isNull();
  }

  @Test
  void should_open_each_page_and_hand_its_paging_state_back() throws Exception {
    var first =
        start(request("SELECT salary FROM staff").with(attributes -> attributes.pageSize = 2));
    Sent sent = backend.next();
    sent.answer()
        .complete(
            page(
                SALARY,
                bytesOf(42),
                new ByteRow(cell(5), bytesOf(1)),
                new ByteRow(null, bytesOf(2))));

    Page page = first.join().page();
    assertThat(sent.attributes().pageSize).isEqualTo(2);
    assertThat(page.columns()).isEqualTo(columns("staff", "salary int"));
    assertThat(page.rows())
        .map(ByteRow::asList)
        .containsExactly(List.of(bytesOf(5)), Collections.singletonList(null));

    var second =
        first
            .join()
            .cursor()
            .execute(
                request("SELECT salary FROM staff")
                    .with(attributes -> attributes.pagingState = page.pagingState()));
    sent = backend.next();
    sent.reply(SALARY, new ByteRow(cell(6), bytesOf(1)));
    assertThat(sent.attributes().pagingState).isEqualTo(bytesOf(42));
    assertThat(second.toCompletableFuture().join().page().rows().get(0).get(0))
        .isEqualTo(bytesOf(6));
  }

  @Test
  void should_not_call_a_damaged_cell_a_refusal() throws Exception {
    var result = start("SELECT salary FROM staff");

    backend.next().reply(SALARY, new ByteRow(cell(5).limit(80), bytesOf(1)));

    assertThat(failureOf(result))
        .isInstanceOf(InvalidResultException.class)
        .hasMessageContaining("shop.staff.salary");
  }

  @Test
  void should_plan_again_under_a_newer_schema() throws Exception {
    backend.serverSchema =
        new FakeSchema().table("staff", "id int partition", "salary blob", "team text");
    var result = start("INSERT INTO staff (id, team) VALUES (1, 'a')");

    backend.next().acknowledge();

    assertThat(failureOf(result)).isNull();
    assertThat(backend.refreshes).hasValue(1);
  }

  @Test
  void should_refresh_once_and_then_refuse_with_nothing_sent() {
    assertThat(failureOf(start("INSERT INTO staff (id, salery) VALUES (1, 777)")))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("salery");
    assertThat(backend.refreshes).hasValue(1);
  }

  @Test
  void should_leave_a_write_that_timed_out_to_the_application() throws Exception {
    var result = start("UPDATE staff SET salary = 777 WHERE id = 1");
    Exception timeout = new DriverTimeoutException("timed out");

    backend.next().answer().completeExceptionally(timeout);

    assertThat(failureOf(result)).isSameAs(timeout);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT salary FROM staff",
        "SELECT max(salary) FROM staff",
        "UPDATE staff SET salary = 1 WHERE id = 1",
        "UPDATE staff SET salary = 1 WHERE id = 1 IF salary = 2",
        "UPDATE pay SET salary = 1 WHERE id = 1"
      })
  void should_abandon_the_query_in_flight_when_cancelled_and_send_no_other(String cql)
      throws Exception {
    backend.preparedColumns = columns("staff", "count bigint", "id int", "salary blob");
    var result = start(cql);
    Sent sent = backend.next();

    result.cancel(false);

    assertThat(failureOf(sent.answer())).isInstanceOf(CancellationException.class);
  }

  @Test
  void should_refuse_an_aggregate_anywhere_in_a_batch() {
    FakeRequest sum = request("SELECT sum(salary) FROM staff");
    FakeRequest write = request("DELETE FROM staff WHERE id = 1 IF salary = 2");

    assertThat(List.of(request("").of(sum, write), request("").of(write, sum)))
        .allSatisfy(
            batch -> assertThat(failureOf(start(batch))).hasMessageContaining("A batch takes"));
  }
}
