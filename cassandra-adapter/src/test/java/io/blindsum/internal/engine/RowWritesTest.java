package io.blindsum.internal.engine;

import static io.blindsum.internal.value.ByteRow.bytesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.internal.backend.FakeBackend.Sent;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Writes whose key takes more than one statement, or a question to the server. */
class RowWritesTest extends EngineTestBase {
  private static final long START = 1_700_000_000_000L;

  @Test
  void should_send_a_batch_for_each_partition_at_one_timestamp() throws Exception {
    var result =
        start("UPDATE shifts SET salary = 777 WHERE start IN (10, 20, 10) AND id IN (1, 2)");

    for (int id = 1; id <= 2; id++) {
      Sent sent = backend.next();
      assertThat(result).isNotDone();
      sent.acknowledge();

      assertThat(sent.attributes().timestamp).isEqualTo(FakeRequest.TIMESTAMP);
      List<ByteRow> rows =
          ((Query.BatchQuery) sent.query())
              .queries().stream().map(query -> ((Query.TextQuery) query).values()).toList();
      assertThat(rows).map(row -> row.getLong(1)).containsExactly(10L, 20L);
      for (ByteRow row : rows) {
        assertThat(row.get(2)).isEqualTo(bytesOf(id));
        assertThat(salaryIn("shifts", RowKey.of(bytesOf(id), row.get(1)), row.get(0)))
            .isEqualTo(777);
      }
    }
    assertThat(failureOf(result)).isNull();
  }

  @Test
  void should_give_the_warnings_of_all_partitions_once() throws Exception {
    var result = start(request("UPDATE staff SET salary = 777 WHERE id IN ?", ids(3)));

    for (List<String> warnings : List.of(List.of("a", "b"), List.of("a"), List.<String>of())) {
      backend.next().answer().complete(new Page(List.of(), List.of(), null, warnings, "details"));
    }

    assertThat(result.join().page().warnings()).containsExactly("a", "b");
  }

  @Test
  void should_send_no_more_partitions_after_a_failure() throws Exception {
    var result = start(request("UPDATE staff SET salary = 777 WHERE id IN ?", ids(100)));
    Exception timeout = new DriverTimeoutException("timed out");

    List<Sent> inFlight = new ArrayList<>();
    while (inFlight.size() < 16) {
      inFlight.add(backend.next());
    }
    inFlight.get(0).answer().completeExceptionally(timeout);
    inFlight.forEach(Sent::acknowledge);

    assertThat(failureOf(result)).isSameAs(timeout);
  }

  @Test
  void should_refuse_bad_or_too_many_candidates_before_it_sends_any() {
    ByteBuffer starts = Values.pack(LongStream.range(0, 256).mapToObj(ByteRow::bytesOf).toList());

    assertThat(
            failureOf(
                start(
                    request(
                        "UPDATE shifts SET salary = 777 WHERE id IN ? AND start IN ?",
                        ids(256),
                        starts))))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("more than 65535 rows");
    assertThat(failureOf(start("UPDATE staff SET salary = 777 WHERE id IN (1, null)")))
        .hasMessageContaining("null");
    assertThat(
            failureOf(
                start(
                    request(
                        "UPDATE staff SET salary = 777 WHERE id IN (1, ?)",
                        ByteBuffer.allocate(3)))))
        .hasMessageContaining("shop.staff.id");
  }

  @Test
  void should_take_a_timestamp_with_no_zone_as_the_server_does() throws Exception {
    var result =
        start("INSERT INTO shifts (id, start, salary) VALUES (1, '2024-02-29 08:00', 777)");

    answerLookup();
    Sent write = backend.next();
    write.acknowledge();

    assertThat(write.values().getLong(1)).isEqualTo(START);
    assertThat(salaryIn("shifts", RowKey.of(bytesOf(1), bytesOf(START)), write.values().get(2)))
        .isEqualTo(777);
    assertThat(failureOf(result)).isNull();
  }

  @Test
  void should_do_the_same_in_a_document() throws Exception {
    var result =
        start(
            request(
                "INSERT INTO shifts JSON ?",
                UTF_8.encode("{\"id\": 1, \"START\": \"2024-02-29 08:00\", \"salary\": 777}")));

    answerLookup();
    Sent write = backend.next();
    write.acknowledge();

    Map<String, String> members = Json.members(UTF_8.decode(write.values().get(0)).toString());
    assertThat(members).containsEntry("START", "\"" + START + "\"");
    assertThat(
            salaryIn(
                "shifts",
                RowKey.of(bytesOf(1), bytesOf(START)),
                Json.fromJson(DataTypes.BLOB, members.get("salary"))))
        .isEqualTo(777);
    assertThat(failureOf(result)).isNull();
  }

  @Test
  void should_refuse_json_whose_key_the_server_might_read_otherwise() {
    assertThat(failureOf(start("INSERT INTO staff JSON '{\"id\": 1, \"ID\": 2, \"salary\": 777}'")))
        .hasMessageContaining("twice");
    assertThat(
            failureOf(
                start(
                    "INSERT INTO shifts (id, start, salary) VALUES (1, fromJson('\"2024-02-29\"'), 777)")))
        .hasMessageContaining("needs a zone");
  }

  private void answerLookup() throws InterruptedException {
    Sent lookup = backend.next();
    assertThat(lookup.text())
        .startsWith("SELECT (timestamp)'2024-02-29 08:00' FROM system_schema.");
    lookup.reply(List.of(), new ByteRow(bytesOf(START)));
  }

  private static ByteBuffer ids(int count) {
    return Values.pack(IntStream.range(0, count).mapToObj(ByteRow::bytesOf).toList());
  }
}
