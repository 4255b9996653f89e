package io.blindsum.record;

import static io.blindsum.record.Clients.refusal;
import static io.blindsum.record.Clients.rows;
import static io.blindsum.record.Clients.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.blindsum.EncryptedResultException;
import io.blindsum.PolicyCheck;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a session reads of a table before its first statement, and what that costs. */
class SampleIT {
  private static final String INSERT = "INSERT INTO t (id, c) VALUES (?, ?)";

  private final Clients clients = new Clients();

  @AfterEach
  void close() {
    clients.close();
  }

  @Test
  void should_send_nothing_more_after_a_tables_first_statement() {
    CqlSession maker = clients.client("c { type = int }");
    run(maker, "CREATE TABLE t (id int PRIMARY KEY, c int)");
    IntStream.range(0, 50).forEach(id -> maker.execute(INSERT, id, id));
    CqlSession session = clients.client("c { type = int }");
    String comment = clients.comment();
    clients.sent.clear();

    IntStream.range(0, 100)
        .mapToObj(id -> session.executeAsync(INSERT, id, 1).toCompletableFuture())
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(clients.sent).hasSize(101).containsOnlyOnce("SELECT c, id FROM " + clients.table);

    run(clients.plain, "CREATE TABLE other (id int PRIMARY KEY)");
    await()
        .until(
            () ->
                session
                    .getMetadata()
                    .getKeyspace(clients.keyspace)
                    .get()
                    .getTable("other")
                    .isPresent());
    clients.sent.clear();
    run(
        session,
        "SELECT * FROM t WHERE id = 1",
        "UPDATE t SET c = 2 WHERE id = 1",
        "DELETE FROM t WHERE id = 2");
    assertThat(clients.sent).hasSize(3);
    assertThat(clients.comment()).isEqualTo(comment);
  }

  @Test
  void should_keep_the_order_of_writes_that_wait_for_the_sample() {
    run(clients.client("c { type = int }"), "CREATE TABLE t (id int PRIMARY KEY, c int)");
    CqlSession session = clients.client("c { type = int }");

    IntStream.rangeClosed(1, 200)
        .mapToObj(value -> session.executeAsync(INSERT, 1, value).toCompletableFuture())
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(rows(session, "SELECT c FROM t")).containsExactly(List.of(200));
  }

  @Test
  void should_take_a_damaged_cell_among_good_ones_for_no_mismatch() {
    CqlSession maker = clients.client("c { type = int }");
    run(maker, "CREATE TABLE t (id int PRIMARY KEY, c int)");
    maker.execute(INSERT, 1, 10);
    maker.execute(INSERT, 2, 20);
    ByteBuffer cell = clients.plain.execute("SELECT c FROM t WHERE id = 1").one().getByteBuffer(0);
    byte[] damaged = new byte[cell.remaining()];
    cell.get(damaged);
    damaged[30] ^= 1;
    clients.plain.execute(INSERT, 1, ByteBuffer.wrap(damaged));

    CqlSession session = clients.client("c { type = int }");

    assertThat(rows(session, "SELECT c FROM t WHERE id = 2")).containsExactly(List.of(20));
    assertThatThrownBy(() -> session.execute("SELECT c FROM t WHERE id = 1"))
        .isInstanceOf(EncryptedResultException.class);
  }

  @Test
  void should_page_on_for_a_sparse_column_and_to_the_end_before_it_records() {
    String others = "s { type = int }, n { type = int }, ";
    CqlSession maker = clients.client(others + "c { type = bigint }, far { type = bigint }");
    run(
        maker,
        "CREATE TABLE t (p int, id int, s int STATIC, n int, c bigint, far bigint, PRIMARY KEY (p, id))");
    PreparedStatement insert = maker.prepare("INSERT INTO t (p, id, s, n) VALUES (0, ?, 1, 1)");
    IntStream.range(0, 2000).forEach(id -> maker.execute(insert.bind(id)));
    run(
        maker,
        "UPDATE t SET c = 1 WHERE p = 0 AND id = 700",
        "UPDATE t SET far = 1 WHERE p = 0 AND id = 1999");
    clients.keepRecord(false);

    CqlSession wrong = clients.client(others + "c { type = timestamp }, far { type = bigint }");
    assertThat(refusal(() -> wrong.execute("SELECT n FROM t"))).contains(".t.c", "`type = bigint`");

    Policy wrongFar = clients.protect(others + "c { type = bigint }, far { type = timestamp }");
    assertThat(PolicyCheck.of(clients.plain, wrongFar, clients.keyring).record().mismatches())
        .singleElement()
        .asString()
        .contains(".t.far");
    assertThat(clients.comment()).isEmpty();
  }

  @Test
  void should_look_past_a_damaged_static_cell_in_a_long_partition() {
    CqlSession maker = clients.client("s { type = int }");
    run(
        maker,
        "CREATE TABLE t (p int, id int, s int STATIC, PRIMARY KEY (p, id))",
        "INSERT INTO t (p, id, s) VALUES (1, 0, 10)",
        "INSERT INTO t (p, id, s) VALUES (2, 0, 10)");
    List<Integer> order = clients.plain.execute("SELECT p FROM t").map(row -> row.getInt(0)).all();
    PreparedStatement insert =
        clients.plain.prepare("INSERT INTO t (p, id, s) VALUES (?, ?, 0x00)");
    IntStream.range(0, 1500).forEach(id -> clients.plain.execute(insert.bind(order.get(0), id)));

    assertThat(
            rows(clients.client("s { type = int }"), "SELECT s FROM t WHERE p = ?", order.get(1)))
        .containsExactly(List.of(10));
  }

  @Test
  void should_work_again_once_the_rows_are_mended() {
    run(
        clients.plain,
        "CREATE TABLE t (id int PRIMARY KEY, c blob)",
        "INSERT INTO t (id, c) VALUES (1, 0x00)");
    CqlSession session = clients.client("c { type = blob }");
    assertThat(refusal(() -> session.execute("SELECT c FROM t")))
        .contains("no cells", "blindsum migrate");

    run(clients.plain, "DELETE FROM t WHERE id = 1");

    assertThat(rows(session, "SELECT c FROM t")).isEmpty();
  }

  @Test
  void should_sample_a_table_that_was_made_anew() {
    CqlSession session = clients.client("c { type = blob }");
    run(session, "CREATE TABLE t (id int PRIMARY KEY, c blob)", "SELECT c FROM t");

    run(
        clients.plain,
        "DROP TABLE t",
        "CREATE TABLE t (id int PRIMARY KEY, c blob)",
        "INSERT INTO t (id, c) VALUES (1, 0x00)");
    session.refreshSchema();

    refusal(() -> session.execute("SELECT c FROM t"));
  }

  @Test
  void should_let_a_plain_column_hold_cells_only_if_it_is_listed() {
    run(
        clients.client("c { type = int }"),
        "CREATE TABLE t (id int PRIMARY KEY, c int)",
        "INSERT INTO t (id, c) VALUES (1, 1)");
    run(clients.plain, "CREATE TABLE backup (id int PRIMARY KEY, c blob)");
    clients.copyRows("t", "backup");
    Policy plain = clients.policy("plain-tables = [\"KS.backup\"]");
    Policy listed = clients.policy("tables.\"KS.backup\".plain-columns = [id, c]");
    String read = "SELECT c FROM backup";

    assertThat(refusal(() -> clients.client(plain, clients.keyring).execute(read)))
        .contains("plain-columns");
    assertThat(rows(clients.client(listed, clients.keyring), read))
        .isEqualTo(rows(clients.plain, read));
    assertThat(rows(clients.client(plain, Keyring.generate()), read)).hasSize(1);
  }

  @Test
  void should_check_the_header_alone_with_a_writer_keyring() {
    Policy policy = clients.protect("c { type = text }");
    CqlSession full = clients.client(policy, clients.keyring);
    run(
        full,
        "CREATE TABLE t (id int PRIMARY KEY, c text)",
        "INSERT INTO t (id, c) VALUES (1, 'a')");
    clients.keepRecord(false);

    clients.client(policy, writerOf(clients.keyring)).execute(INSERT, 2, "b");

    assertThat(rows(full, "SELECT c FROM t WHERE id = 2")).containsExactly(List.of("b"));
    CqlSession stranger = clients.client(policy, writerOf(Keyring.generate()));
    assertThat(refusal(() -> stranger.execute(INSERT, 3, "c"))).contains(clients.keyring.id());
  }

  @Test
  void should_check_a_view_by_its_table() {
    run(
        clients.client("c { type = text }"),
        "CREATE TABLE t (id int PRIMARY KEY, n int, c text)",
        "CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE id IS NOT NULL AND n IS NOT NULL PRIMARY KEY (n, id)");

    assertThat(refusal(() -> clients.client("c { type = ascii }").execute("SELECT c FROM v")))
        .contains("`type = text`");
    CqlSession plain = clients.client(clients.policy("plain-tables = [\"*\"]"), clients.keyring);
    assertThat(refusal(() -> plain.execute("SELECT c FROM v"))).contains(clients.table + ".c");
  }

  private Keyring writerOf(Keyring full) {
    try (CellEngine engine = CellEngine.create(full)) {
      return engine.writerKeyring(
          List.of(ColumnSpec.builder(clients.table + ".c", "text").build()));
    }
  }
}
