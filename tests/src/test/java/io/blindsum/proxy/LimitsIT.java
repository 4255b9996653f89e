package io.blindsum.proxy;

import static io.blindsum.proxy.RawClient.codeOf;
import static io.blindsum.proxy.RawClient.options;
import static io.blindsum.proxy.RawClient.rowsOf;
import static io.blindsum.proxy.RawClient.values;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Options;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Supported;
import com.datastax.oss.protocol.internal.response.result.Rows;
import io.blindsum.testing.Recorder;
import io.blindsum.testing.RunningProxy;
import io.blindsum.testing.SharedNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The proxy has a JVM of its own here, with a small heap, and ends if that runs out. */
class LimitsIT extends ProxyTestBase {
  private static final int HEAP_MEGABYTES = 128;

  @Override
  RunningProxy start() throws IOException {
    return RunningProxy.startProcess(workspace, SharedNode.address(), HEAP_MEGABYTES);
  }

  @Test
  void should_serve_others_through_a_fuzz_of_frames() throws Exception {
    run("INSERT INTO staff (id, pay) VALUES (1, 5200)");
    Random random = new Random(Long.getLong("blindsum.test.seed", 3));
    byte[] id = client.prepare("SELECT pay, note FROM staff WHERE id = ?");
    List<Message> valid =
        List.of(
            Options.INSTANCE,
            new Startup("lz4"),
            new Register(List.of("SCHEMA_CHANGE")),
            new Prepare("SELECT * FROM system.local"),
            new Execute(id, options(List.of(number(1)), Map.of(), 1, number(7L))),
            new Query(
                "SELECT sum(pay) FROM staff WHERE note > :n GROUP BY id ALLOW FILTERING",
                options(List.of(), Map.of("n", text("a")), 1, number(7L))),
            new Batch(
                (byte) 1,
                List.of("UPDATE staff SET note = ? WHERE id = 99 IF pay > 3", id),
                List.of(List.of(text("n")), List.of(number(1))),
                1,
                8,
                5,
                null,
                QueryOptions.NO_NOW_IN_SECONDS));
    long malformed = proxy.metric("malformed_frames_total");

    for (int round = 0; round < 1600; round++) {
      try (RawClient fuzzer = RawClient.connect(proxy.address(), 4)) {
        if (round % 4 != 0) {
          fuzzer.ask(
              round % 4 == 1 ? new Startup() : new Startup(round % 4 == 2 ? "lz4" : "snappy"));
          fuzzer.ask("USE " + keyspace);
        }
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        for (int stream = 0; stream < 4; stream++) {
          frames.writeBytes(
              mutated(
                  RawClient.bytesOf(4, stream, valid.get(random.nextInt(valid.size()))), random));
        }
        fuzzer.send(frames.toByteArray());
      }
      assertThat(rows("SELECT pay FROM staff WHERE id = 1")).containsExactly("5200");
    }

    assertThat(proxy.metric("malformed_frames_total") - malformed).isGreaterThan(500);
    awaitOnlyOurClient();
    assertThat(proxy.output()).doesNotContain("Unexpected");
  }

  private static byte[] mutated(byte[] frame, Random random) {
    int[] lengths = {Integer.MAX_VALUE, Integer.MIN_VALUE, -2, -1, 0, 0xffff, 1 << 20, 200 << 20};
    switch (random.nextInt(6)) {
      case 0 -> frame[1] = (byte) random.nextInt(32);
      case 1 ->
          ByteBuffer.wrap(frame)
              .putInt(random.nextInt(5, frame.length - 3), lengths[random.nextInt(lengths.length)]);
      case 2 -> {
        int length = random.nextInt(frame.length - 8);
        return Arrays.copyOf(ByteBuffer.wrap(frame).putInt(5, length).array(), 9 + length);
      }
      case 3 -> frame[random.nextInt(frame.length)] ^= (byte) (1 << random.nextInt(8));
      case 4 -> frame[random.nextInt(frame.length)] = (byte) random.nextInt();
      default -> {}
    }
    return frame;
  }

  private void awaitOnlyOurClient() {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(
                        List.of(
                            proxy.metric("connections"),
                            proxy.metric("request_bytes"),
                            proxy.metric("unread_reply_bytes")))
                    .containsExactly(1L, 0L, 0L));
  }

  @Test
  void should_close_only_the_connection_of_a_malformed_frame() throws IOException {
    byte[] frame =
        RawClient.bytesOf(4, 3, new Query("INSERT INTO staff (id, note) VALUES (2, 'é')"));
    frame[frame.length - 6] = (byte) 0xff;
    try (RawClient broken = connect(proxy, 4)) {
      broken.send(frame);

      assertThat(((Error) broken.receive().message).message).isEqualTo("A string is not UTF-8");
      assertThat(broken.isClosed()).isTrue();
    }
    assertThat(rows("SELECT note FROM staff WHERE id = 2")).isEmpty();
  }

  @Test
  void should_refuse_what_is_too_large_and_keep_the_connection() throws IOException {
    Message frame =
        client.ask(
            new Query(
                "INSERT INTO staff (id, note) VALUES (3, ?)", values(text("x".repeat(20 << 20)))));
    Message text =
        client.ask("INSERT INTO staff (id, note) VALUES (3, '" + "x".repeat(1 << 20) + "')");
    Message tokens = client.ask("SELECT pay FROM staff WHERE id IN (" + "3,".repeat(60_000) + "3)");

    assertThat(((Error) frame).message).startsWith("Request is too big");
    assertThat(((Error) text).message).contains("characters of statements");
    assertThat(rowsOf(tokens)).isEmpty();
  }

  @Test
  void should_refuse_a_small_frame_that_claims_a_huge_body() throws IOException {
    try (RawClient packer = RawClient.connect(proxy.address(), 4)) {
      packer.ask(new Startup("lz4"));
      packer.send(new byte[] {4, 1, 0, 1, 7, 0, 0, 0, 6, 0x70, 0, 0, 0, 0, 0});

      assertThat(((Error) packer.receive().message).message).startsWith("Request is too big");
    }
  }

  @Test
  void should_serve_others_while_large_frames_hang_half_sent() throws Exception {
    byte[] start =
        Arrays.copyOf(
            RawClient.bytesOf(4, 1, new Query("SELECT ?", values(ByteBuffer.allocate(3 << 19)))),
            30_000);
    List<RawClient> hanging = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      hanging.add(RawClient.ready(proxy.address(), 4));
      hanging.get(i).send(start);
    }

    assertThat(rows("SELECT pay FROM staff WHERE id = -1")).isEmpty();
    assertThat(proxy.metric("request_bytes")).isBetween(3L << 19, 4L << 20);
    for (RawClient each : hanging) {
      each.close();
    }
    awaitOnlyOurClient();
  }

  @ParameterizedTest
  @ValueSource(strings = {"staff", "plain"})
  void should_hold_back_a_client_that_does_not_read(String table) throws Exception {
    int requests = 800;
    client.ask(
        new Query(
            "INSERT INTO " + table + " (id, note) VALUES (4, ?)",
            values(text("x".repeat(200_000)))));
    try (RawClient slow = connect(proxy, 4)) {
      Execute select =
          new Execute(slow.prepare("SELECT note FROM " + table + " WHERE id = 4"), values());
      assertThat(rowsOf(slow.ask(select))).hasSize(1);
      long before = proxy.metric("requests_total");
      for (int stream = 0; stream < requests; stream++) {
        slow.send(stream, select);
      }

      await()
          .during(Duration.ofSeconds(1))
          .until(
              () ->
                  proxy.metric("unread_reply_bytes") > 0
                      && proxy.metric("requests_total") - before < requests / 5);
      assertThat(rows("SELECT pay FROM staff WHERE id = -1")).isEmpty();
      Set<Integer> answered = new HashSet<>();
      for (int i = 0; i < requests; i++) {
        Frame answer = slow.receive();
        assertThat(answer.message).isInstanceOf(Rows.class);
        answered.add(answer.streamId);
      }
      assertThat(answered).hasSize(requests);
    }
  }

  @Test
  void should_refuse_a_result_that_it_cannot_hold() throws IOException {
    for (String table : List.of("staff", "plain")) {
      for (int id = 100; id < 112; id++) {
        client.ask(
            new Query(
                "INSERT INTO " + table + " (id, note) VALUES (?, ?)",
                values(number(id), text("x".repeat(1 << 20)))));
      }
      assertThat(((Error) client.ask("SELECT note FROM " + table)).message)
          .contains("too large for the proxy");
      assertThat(rows("SELECT note FROM " + table + " WHERE id = 100")).hasSize(1);
      run(
          "DELETE FROM "
              + table
              + " WHERE id IN (100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111)");
    }
  }

  @Test
  void should_limit_connections_and_the_time_to_log_in() throws Exception {
    try (RunningProxy small =
            RunningProxy.start(
                workspace, SharedNode.address(), "--max-connections=2", "--login-timeout=5");
        RawClient served = connect(small, 4);
        RawClient silent = RawClient.connect(small.address(), 4)) {
      assertThat(silent.ask(Options.INSTANCE)).isInstanceOf(Supported.class);
      try (RawClient third = RawClient.connect(small.address(), 4)) {
        assertThat(third.isClosed()).isTrue();
      }
      assertThat(small.metric("refused_connections_total")).isEqualTo(1);
      assertThat(silent.isClosed()).isTrue();
      assertThat(rowsOf(served.ask("SELECT key FROM system.local"))).hasSize(1);
    }
  }

  @Test
  void should_take_a_new_key_version_while_it_runs() throws Exception {
    run("INSERT INTO staff (id, pay) VALUES (5, 1)");
    workspace.rotateAndActivate();
    await().until(() -> proxy.metric("key_version") == 2);
    run("INSERT INTO staff (id, pay) VALUES (6, 2)");

    assertThat(rows("SELECT sum(pay) FROM staff WHERE id IN (5, 6)")).containsExactly("3");
    assertThat(proxy.status("/health")).isEqualTo("200 ok");
    assertThat(proxy.status("/other")).startsWith("404");
  }

  @Test
  void should_answer_what_is_in_flight_before_it_ends_on_sigterm() throws Exception {
    try (Recorder wire = new Recorder();
        RunningProxy ending = RunningProxy.startProcess(workspace, wire.address(), HEAP_MEGABYTES);
        RawClient busy = connect(ending, 4);
        RawClient idle = connect(ending, 4)) {
      busy.ask("INSERT INTO staff (id, pay) VALUES (7, 0)");
      wire.hold();
      long before = ending.metric("requests_total");
      busy.send(1, new Query("INSERT INTO staff (id, pay) VALUES (7, 1)"));
      await().until(() -> ending.metric("requests_total") > before);
      ending.process().toHandle().destroy();

      assertThat(idle.isClosed()).isTrue();
      assertThat(ending.status("/health")).isEqualTo("503 closing");
      assertThat(codeOf(busy.ask("INSERT INTO staff (id, pay) VALUES (7, 2)")))
          .isEqualTo(ErrorCode.OVERLOADED);
      wire.release();
      assertThat(busy.receive().message).isNotInstanceOf(Error.class);
      assertThat(busy.isClosed()).isTrue();
      assertThat(ending.process().waitFor(15, SECONDS)).isTrue();
    }
    assertThat(rows("SELECT pay FROM staff WHERE id = 7")).containsExactly("1");
  }

  @Test
  void should_say_when_the_cluster_is_gone() throws Exception {
    Recorder wire = new Recorder();
    try (RunningProxy cut = RunningProxy.start(workspace, wire.address());
        RawClient stranded = connect(cut, 4);
        RawClient watcher = connect(cut, 4)) {
      watcher.ask(new Register(List.of("SCHEMA_CHANGE")));
      wire.close();

      assertThat(watcher.isClosed()).isTrue();
      await()
          .untilAsserted(
              () -> assertThat(cut.status("/health")).isEqualTo("503 no connection to a node"));
      assertThat(codeOf(stranded.ask("SELECT pay FROM plain"))).isEqualTo(ErrorCode.UNAVAILABLE);
      assertThat(stranded.isClosed()).isTrue();
    }
  }

  @Test
  void should_keep_no_large_buffer_for_a_connection_that_once_sent_a_large_frame()
      throws Exception {
    byte[] frame =
        RawClient.bytesOf(4, 1, new Execute(new byte[16], values(ByteBuffer.allocate(3 << 19))));
    List<RawClient> resting = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      resting.add(RawClient.ready(proxy.address(), 4));
      resting.get(i).send(Arrays.copyOf(frame, frame.length + 1));
      assertThat(codeOf(resting.get(i).receive().message)).isEqualTo(ErrorCode.UNPREPARED);
    }
    for (RawClient each : resting) {
      each.close();
    }
    awaitOnlyOurClient();
  }
}
