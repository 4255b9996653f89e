package io.blindsum.internal.engine;

import static io.blindsum.internal.backend.FakeBackend.columns;
import static io.blindsum.internal.backend.FakeBackend.page;
import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import io.blindsum.internal.backend.FakeBackend.Sent;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ConditionalHandlerTest extends EngineTestBase {
  private static final String RAISE = "UPDATE staff SET salary = 200 WHERE id = 1 IF salary < 150";
  private static final ByteBuffer TRUE = ByteBuffer.wrap(new byte[] {1});
  private static final ByteBuffer FALSE = ByteBuffer.wrap(new byte[] {0});

  @Test
  void should_write_on_the_condition_that_the_cell_it_read_is_unchanged() throws Exception {
    var result = start(RAISE);
    ByteBuffer old = cell(100);

    answerRead(old);
    Sent write = backend.next();
    write.reply(columns("staff", "[applied] boolean"), new ByteRow(TRUE));

    assertThat(write.text())
        .isEqualTo("UPDATE shop.staff SET salary = ? WHERE id = ? IF salary = ?");
    assertThat(salaryIn("staff", write.values().get(0))).isEqualTo(200);
    assertThat(write.values().get(2)).isEqualTo(old);
    assertThat(rowOf(result)).containsExactly(TRUE);
  }

  @Test
  void should_send_a_write_that_cannot_apply_when_the_condition_is_false() throws Exception {
    var result = start(RAISE);
    ByteBuffer old = cell(150);

    answerRead(old);

    assertThat(rejectWrite(old)).isNotNull().isNotEqualTo(old);
    assertThat(rowOf(result)).containsExactly(FALSE, bytesOf(150));
  }

  @Test
  void should_try_again_while_other_writers_leave_the_condition_true() throws Exception {
    var result = start(RAISE);
    ByteBuffer second = cell(110);
    ByteBuffer third = cell(120);

    answerRead(cell(100));
    rejectWrite(second);

    assertThat(rejectWrite(third)).isEqualTo(second);
    assertThat(rejectWrite(cell(160))).isEqualTo(third);
    assertThat(rowOf(result)).containsExactly(FALSE, bytesOf(160));
  }

  @Test
  void should_give_up_on_a_row_that_never_rests() {
    backend.responder =
        sent ->
            sent.text().startsWith("SELECT")
                ? page(columns("staff", "salary blob"), null, new ByteRow(cell(100)))
                : page(
                    columns("staff", "[applied] boolean", "salary blob"),
                    null,
                    new ByteRow(FALSE, cell(100)));

    assertThat(failureOf(start(RAISE)))
        .isInstanceOf(InvalidResultException.class)
        .hasMessageContaining("1000 attempts");
  }

  @Test
  void should_give_each_statement_of_a_batch_its_own_cell() throws Exception {
    var result = start(request("").of(request(RAISE), request(RAISE)));
    List<ByteBuffer> cells = List.of(cell(1), cell(2));

    answerRead(cells.get(0));
    answerRead(cells.get(1));
    Sent batch = backend.next();
    batch.reply(columns("staff", "[applied] boolean"), new ByteRow(TRUE));

    assertThat(((Query.BatchQuery) batch.query()).queries())
        .map(query -> ((Query.TextQuery) query).values().get(2))
        .isEqualTo(cells);
    assertThat(rowOf(result)).containsExactly(TRUE);
  }

  private void answerRead(ByteBuffer cell) throws InterruptedException {
    Sent read = backend.next();
    assertThat(read.text()).isEqualTo("SELECT salary FROM shop.staff WHERE id = ? LIMIT 1");
    assertThat(read.attributes().consistency).isEqualTo(ConsistencyLevel.SERIAL);
    read.reply(columns("staff", "salary blob"), new ByteRow(cell));
  }

  /** Answers that the row holds this cell, and returns the one that the write expected. */
  private ByteBuffer rejectWrite(ByteBuffer stored) throws InterruptedException {
    Sent write = backend.next();
    write.reply(columns("staff", "[applied] boolean", "salary blob"), new ByteRow(FALSE, stored));
    return write.values().get(2);
  }

  private static List<ByteBuffer> rowOf(CompletableFuture<FakeRequest.Answer> result) {
    return result.join().page().rows().get(0).asList();
  }
}
