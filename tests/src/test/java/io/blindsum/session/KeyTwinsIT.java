package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.blindsum.RefusedStatementException;
import io.blindsum.internal.value.Values;
import io.blindsum.testing.SharedNode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keys of every type and in every form, on plain tables and on their encrypted twins. */
class KeyTwinsIT {
  private static final int STEPS = Integer.getInteger("blindsum.test.steps", 4000);

  @Test
  void should_answer_as_plain_tables_do() {
    String keyspace = SharedNode.newKeyspace();
    try (Shop shop =
            new Shop(KeyStatements.policy(), KeyStatements.definitions().toArray(String[]::new));
        CqlSession plain =
            Shop.driver().withConfigLoader(Shop.settings(keyspace).build()).build()) {
      KeyStatements.definitions().forEach(plain::execute);
      Random random = new Random(TwinComparison.SEED);
      KeyStatements generator =
          new KeyStatements(random, plain.getMetadata().getKeyspace(keyspace).orElseThrow());

      Map<String, Integer> seen =
          TwinComparison.run(plain, shop.session, random, STEPS, timestamp -> generator.next());

      assertThat(seen.getOrDefault(TwinComparison.REJECTED, 0)).isLessThan(STEPS / 20);
      assertThat(seen.keySet())
          .contains(
              "insert, applied",
              "json, applied",
              "update, applied",
              "batch, applied",
              "text batch, applied",
              "static, applied",
              "conditional, applied with rows",
              "conditional, not applied with rows",
              "distinct, applied with rows",
              "aggregate, applied with rows",
              "select, applied with rows",
              "view, applied with rows");
    } finally {
      SharedNode.session().execute("DROP KEYSPACE " + keyspace);
    }
  }

  @Test
  void should_bind_cells_to_keys_that_differ_at_each_call() {
    try (Shop shop =
        new Shop(
            "tables.\"KS.t\".v.type = int",
            "CREATE TABLE t (p uuid, c timeuuid, d timestamp, v int, PRIMARY KEY (p, c, d))")) {
      PreparedStatement insert =
          shop.session.prepare(
              "INSERT INTO t (p, c, d, v) VALUES (uuid(), now(), currentTimestamp() - 1h, ?)");
      shop.session.execute(insert.bind(1));
      shop.session.execute(insert.bind(2));
      shop.session.execute(
          "UPDATE t SET v = 3 WHERE p IN (uuid(), uuid()) AND c = now() AND d = 'now'");

      assertThat(shop.session.execute("SELECT v FROM t"))
          .map(row -> row.getInt(0))
          .containsExactlyInAnyOrder(1, 2, 3, 3);
    }
  }

  @Test
  void should_read_rows_whose_keys_the_server_rebuilt_or_whose_type_has_grown() {
    try (Shop shop =
        new Shop(
            "tables.\"KS.t\".v.type = int",
            "CREATE TYPE place (x int)",
            "CREATE TABLE t (p frozen<set<inet>>, c frozen<place>, v int, PRIMARY KEY (p, c))")) {
      ByteBuffer unsorted =
          Values.pack(
              Stream.of("0x0b000001", "0x00000000000000000000ffff0a000001")
                  .map(ByteUtils::fromHexString)
                  .toList());
      shop.session.execute("INSERT INTO t (p, c, v) VALUES (?, {x: 1}, 1)", unsorted);
      shop.session.execute("ALTER TYPE place ADD y int");
      assertThat(shop.session.execute("SELECT v FROM t"))
          .map(row -> row.getInt(0))
          .containsExactly(1);

      shop.session.execute(
          "UPDATE t SET v = 2 WHERE p = {'10.0.0.1', '11.0.0.1'} AND c = {x: 1, y: null}");
      shop.session.execute("ALTER TABLE t RENAME c TO d");
      assertThat(shop.session.execute("SELECT v FROM t"))
          .map(row -> row.getInt(0))
          .containsExactly(2);
    }
  }

  @Test
  void should_tell_dates_from_timestamps_inside_a_key() {
    try (Shop shop =
        new Shop(
            "tables.\"KS.t\".v.type = int",
            "CREATE TYPE shift (day date, at timestamp)",
            "CREATE TABLE t (p frozen<shift> PRIMARY KEY, v int)")) {
      shop.session.execute(
          "INSERT INTO t (p, v) VALUES ({day: '2024-02-29', at: '2024-02-29 08:00Z'}, 1)");
      shop.session.execute("INSERT INTO t JSON '{\"p\": {\"day\": \"2024-03-01\"}, \"v\": 2}'");

      assertThat(shop.session.execute("SELECT v FROM t"))
          .map(row -> row.getInt(0))
          .containsExactlyInAnyOrder(1, 2);
      for (String cql :
          List.of(
              "(p, v) VALUES ({at: '2024-02-29'}, 3)",
              "JSON '{\"p\": {\"at\": \"2024-02-29\"}, \"v\": 3}'")) {
        assertThatThrownBy(() -> shop.session.execute("INSERT INTO t " + cql))
            .isInstanceOf(RefusedStatementException.class)
            .hasMessageContaining("zone");
      }
    }
  }

  @Test
  void should_write_a_long_list_of_rows_whole_or_refuse_it_whole() {
    try (Shop shop =
        new Shop(
            "tables.\"KS.t\".v.type = blob",
            "CREATE TABLE t (p text, c int, v blob, PRIMARY KEY (p, c))")) {
      PreparedStatement batch =
          shop.session.prepare(
              "BEGIN BATCH UPDATE t SET v = ? WHERE p = 'a' AND c IN ? APPLY BATCH");
      List<Integer> rows = IntStream.range(0, 12_000).boxed().toList();

      shop.session.execute(batch.bind(ByteBuffer.allocate(1), rows));

      assertThatThrownBy(() -> shop.session.execute(batch.bind(ByteBuffer.allocate(20_000), rows)))
          .hasMessageContaining("128 MiB");
      assertThatThrownBy(
              () -> shop.session.execute("UPDATE t SET v = 0x01 WHERE p IN ('b', '') AND c = 1"))
          .hasMessageContaining("may not be empty");
      assertThat(shop.session.execute("SELECT count(v) FROM t").one().getLong(0)).isEqualTo(12_000);
    }
  }

  @Test
  void should_go_on_reading_while_the_schema_is_refreshed() {
    try (Shop shop =
        new Shop(
            "tables.\"KS.t\".v.type = int",
            "CREATE TABLE t (p int PRIMARY KEY, v int)",
            "INSERT INTO t (p, v) VALUES (1, 5)")) {
      CompletableFuture<?> changes =
          CompletableFuture.runAsync(
              () -> IntStream.range(0, 150).forEach(i -> shop.session.refreshSchema()));

      while (!changes.isDone()) {
        assertThat(
                Stream.generate(
                        () -> shop.session.executeAsync("SELECT v FROM t").toCompletableFuture())
                    .limit(8)
                    .toList())
            .allMatch(read -> read.join().one().getInt(0) == 5);
      }
      changes.join();
    }
  }
}
