package io.blindsum.internal.engine;

import static io.blindsum.internal.backend.FakeBackend.columns;
import static io.blindsum.internal.backend.FakeBackend.page;
import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import io.blindsum.internal.backend.FakeBackend.Sent;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.FakeSchema;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MirroredHandlerTest extends EngineTestBase {
  private static final String WRITE = "UPDATE pay SET salary = 777 WHERE id = 1";

  @Test
  void should_write_the_old_table_and_then_the_new_at_one_timestamp_and_a_quorum()
      throws Exception {
    var result = start(WRITE);

    Sent old = backend.next();
    assertThat(backend.unseen()).isEmpty();
    old.acknowledge();
    Sent repeat = backend.next();
    assertThat(result).isNotDone();
    repeat.acknowledge();

    assertThat(old.text()).isEqualTo("UPDATE shop.pay SET salary = 777 WHERE id = 1");
    assertThat(repeat.text()).isEqualTo("UPDATE shop.pay2 SET salary = ? WHERE id = ?");
    assertThat(salaryIn("pay", repeat.values().get(0))).isEqualTo(777);
    assertThat(List.of(old, repeat))
        .allSatisfy(
            sent -> {
              assertThat(sent.attributes().timestamp).isEqualTo(FakeRequest.TIMESTAMP);
              assertThat(sent.attributes().consistency).isEqualTo(ConsistencyLevel.LOCAL_QUORUM);
            });
    assertThat(failureOf(result)).isNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void should_fail_if_either_table_fails(boolean oldTableTakesIt) throws Exception {
    var result = start(WRITE);
    Exception timeout = new DriverTimeoutException("timed out");

    if (oldTableTakesIt) {
      backend.next().acknowledge();
    }
    backend.next().answer().completeExceptionally(timeout);

    assertThat(failureOf(result)).isSameAs(timeout);
  }

  @Test
  void should_refuse_what_the_new_table_cannot_hold_before_either_gets_it() {
    var result = start(request("UPDATE pay SET salary = ? WHERE id = 1", ByteBuffer.allocate(3)));

    assertThat(failureOf(result))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("shop.pay.salary");
  }

  @Test
  void should_copy_the_row_of_a_conditional_write_with_the_time_that_paxos_chose()
      throws Exception {
    List<ResultColumn> stored = columns("pay", "id int", "salary int", "time bigint", "ttl int");
    backend.responder =
        sent -> {
          if (sent.text().endsWith("system.local")) {
            return page(List.of(), null, new ByteRow(bytesOf(1_700_000_000_000L)));
          } else if (sent.text().contains("FROM shop.pay ")) {
            return page(stored, null, new ByteRow(bytesOf(1), bytesOf(777), bytesOf(555L), null));
          }
          return sent.text().startsWith("SELECT") ? page(stored, null) : null;
        };
    var result = start(WRITE + " IF salary = 6");

    backend
        .next()
        .reply(columns("pay", "[applied] boolean"), new ByteRow(ByteBuffer.wrap(new byte[] {1})));
    Sent copy = backend.next();
    assertThat(result).isNotDone();
    copy.acknowledge();

    assertThat(copy.text())
        .startsWith("INSERT INTO shop.pay2 (id, salary) VALUES (?, ?) USING TTL ?");
    assertThat(salaryIn("pay", copy.values().get(1))).isEqualTo(777);
    assertThat(copy.query().attributes().timestamp).isEqualTo(555);
    assertThat(result.join().page().rows()).hasSize(1);
  }

  @Test
  void should_retry_a_condition_on_a_cell_and_copy_its_row_even_after_the_call_expires()
      throws Exception {
    List<ResultColumn> stored = columns("wages", "id int", "salary blob", "time bigint", "ttl int");
    ByteRow written = new ByteRow(bytesOf(1), cellIn("wages", 777), bytesOf(555L), null);
    backend.responder =
        sent -> {
          if (sent.text().endsWith("system.local")) {
            return page(List.of(), null, new ByteRow(bytesOf(1_700_000_000_000L)));
          } else if (sent.text().startsWith("SELECT salary FROM shop.wages ")) {
            return page(columns("wages", "salary blob"), null, new ByteRow(cellIn("wages", 5)));
          } else if (sent.text().contains("FROM shop.wages ")) {
            return page(stored, null, written);
          }
          return sent.text().startsWith("SELECT") ? page(stored, null) : null;
        };
    var result = start("UPDATE wages SET salary = 777 WHERE id = 1 IF salary < 9");
    List<ResultColumn> answer = columns("wages", "[applied] boolean", "salary blob");

    backend.next().reply(answer, new ByteRow(ByteBuffer.wrap(new byte[] {0}), cellIn("wages", 6)));
    Sent retry = backend.next();
    clock.advance(Duration.ofHours(1));
    assertThat(failureOf(result)).isInstanceOf(DriverTimeoutException.class);
    retry.reply(answer.subList(0, 1), new ByteRow(ByteBuffer.wrap(new byte[] {1})));
    Sent copy = backend.next();
    copy.acknowledge();

    assertThat(retry.text()).startsWith("UPDATE shop.wages SET");
    assertThat(retry.attributes().consistency).isEqualTo(ConsistencyLevel.LOCAL_QUORUM);
    assertThat(copy.text()).startsWith("INSERT INTO shop.wages2 ");
    assertThat(salaryIn("wages", copy.values().get(1))).isEqualTo(777);
  }

  @Test
  void should_copy_no_row_once_the_order_of_the_key_has_changed() throws Exception {
    var result = start("UPDATE tips SET salary = 1 WHERE id = 777 AND site = 2 IF EXISTS");
    Sent write = backend.next();
    backend.schema =
        new FakeSchema()
            .table("tips", "site int partition", "id blob clustering", "salary int")
            .table("tips2", "site int partition", "id blob clustering", "salary blob");

    write.reply(columns("tips", "[applied] boolean"), new ByteRow(ByteBuffer.wrap(new byte[] {1})));

    assertThat(failureOf(result)).hasMessageContaining("primary key of shop.tips has changed");
  }

  @Test
  void should_set_up_the_slow_ciphers_of_the_new_table_too() throws Exception {
    String write = "UPDATE tips SET salary = 1 WHERE id = 777 AND site = 2";
    var result = start(write);
    backend.next().acknowledge();
    backend.next().acknowledge();
    result.join();

    assertThat(engine.plans.plan(write, FakeSchema.SHOP).slowCiphers)
        .map(cipher -> cipher.spec().context())
        .containsExactly("shop.tips.salary");
  }
}
