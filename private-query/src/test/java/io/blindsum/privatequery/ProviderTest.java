package io.blindsum.privatequery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.privatequery.internal.wire.Channel;
import io.blindsum.privatequery.internal.wire.HttpChannel;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.internal.wire.Rejection;
import io.blindsum.privatequery.route.Route;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProviderTest {
  private static final String TOKEN = "sixteen-characters";
  private static final String SQL = "SELECT sum(x) FROM numbers WHERE x > 1";
  private static final PublicTable TABLE =
      PublicTable.builder("numbers").addNumberColumn("x").addRow(1).addRow(2).addRow(3).build();
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Its key store holds two analysts' keys. */
  private final Provider provider =
      Provider.builder().withTable(TABLE).withToken(TOKEN).withKeyStoreMegabytes(12).start();

  private final Channel http = new HttpChannel(provider.uri(), TOKEN, null, PATIENCE);
  private final Map<ProviderCall, byte[]> sent = new EnumMap<>(ProviderCall.class);
  private final QueryClient recorded =
      new QueryClient(
          (call, request, progress) -> {
            sent.put(call, request);
            return http.exchange(call, request);
          },
          AnalystStore.NONE);

  @AfterEach
  void check_that_it_still_serves() {
    try (provider;
        recorded) {
      assertThat(recorded.ask(SQL, Route.AUTO).rows()).containsExactly(List.of(new BigDecimal(5)));
    }
  }

  @Test
  void should_reject_malformed_requests() {
    recorded.ask(SQL, Route.AUTO);
    recorded.estimate(SQL, Route.AUTO);
    for (ProviderCall call : ProviderCall.values()) {
      byte[] good = sent.get(call);
      byte[] damaged = good.clone();
      damaged[good.length / 2] ^= 1;

      assertRejected(call, new byte[0], 400, "too short");
      assertRejected(call, damaged, 400, "checksum");
      assertRejected(call, resealed(Arrays.copyOf(good, good.length - 1)), 400, "cut short");
      assertRejected(call, resealed(Arrays.copyOf(good, good.length + 1)), 400, "after its end");
    }
    for (ProviderCall call : List.of(ProviderCall.KEYS, ProviderCall.QUERY)) {
      assertRejected(call, endingIn(sent.get(call), 8, -1), 400, "coefficient is out of range");
    }
    assertRejected(
        ProviderCall.QUERY,
        endingIn(sent.get(ProviderCall.QUERY), 1 << 17, 0),
        400,
        "not encrypted");
    assertRejected(
        ProviderCall.KEYS, endingIn(sent.get(ProviderCall.KEYS), 3 << 16, 0), 400, "key is blank");
  }

  @Test
  void should_answer_or_reject_whichever_byte_of_the_clear_text_is_changed() {
    recorded.ask(SQL, Route.AUTO);
    byte[] good = sent.get(ProviderCall.QUERY);
    List<Integer> statuses = new ArrayList<>();
    try (QueryService service = new QueryService(ProviderLimits.DEFAULTS, operation -> {})) {
      service.publish(TABLE.data());
      service.exchange(ProviderCall.KEYS, sent.get(ProviderCall.KEYS));
      for (int index = 0; index < good.length - (1 << 18); index++) {
        for (int bit : new int[] {1, 128}) {
          byte[] changed = good.clone();
          changed[index] = (byte) (changed[index] ^ bit);
          try {
            service.exchange(ProviderCall.QUERY, resealed(changed));
          } catch (Rejection rejection) {
            statuses.add(rejection.status());
          }
        }
      }
    }

    assertThat(statuses).contains(400, 404, 409, 412).allMatch(status -> status / 100 == 4);
  }

  @Test
  void should_reject_oversized_requests() throws IOException {
    assertRejected(ProviderCall.METADATA, new byte[1 << 20], 413, "at most 4096 bytes");
    assertThat(statusLine("POST /v1/query", "Content-Length: 99999999999")).contains(" 413 ");
    assertThat(statusLine("POST /v1/query", "Transfer-Encoding: chunked")).contains(" 411 ");
    assertThat(statusLine("GET /v1/query", "Content-Length: 0")).contains(" 405 ");
    assertThat(statusLine("POST /v2/query", "Content-Length: 0")).contains(" 404 ");
  }

  @Test
  void should_reject_a_missing_or_wrong_token() {
    try (Analyst none = Analyst.builder(provider.uri()).build();
        Analyst wrong = Analyst.builder(provider.uri()).withToken(TOKEN + "x").build()) {
      assertThatThrownBy(() -> none.ask(SQL)).hasMessageContainingAll("401", "token");
      assertThatThrownBy(() -> wrong.ask(SQL)).hasMessageContainingAll("401", "token");
    }
  }

  @Test
  void should_drop_the_oldest_keys_and_reject_a_query_under_them() {
    recorded.ask(SQL, Route.AUTO);
    for (int other = 0; other < 2; other++) {
      try (Analyst analyst = Analyst.builder(provider.uri()).withToken(TOKEN).build()) {
        analyst.ask(SQL);
      }
    }

    assertRejected(ProviderCall.QUERY, sent.get(ProviderCall.QUERY), 412, "no evaluation keys");
  }

  @Test
  void should_give_no_number_to_an_analyst_whose_keys_were_swapped() {
    // So many values take rotations, which is what the evaluation keys are for.
    PublicTable.Builder tall =
        PublicTable.builder("tall").addNumberColumn("x").addNumberColumn("g");
    IntStream.range(0, 3000).forEach(row -> tall.addRow(row, row % 50));
    provider.publish(tall.build());
    recorded.ask(SQL, Route.AUTO);
    Channel swapping =
        (call, request, progress) ->
            http.exchange(call, call == ProviderCall.KEYS ? sent.get(call) : request);

    try (QueryClient other = new QueryClient(swapping, AnalystStore.NONE)) {
      assertThatThrownBy(
              () -> other.ask("SELECT count(*) FROM tall WHERE x > 1 GROUP BY g", Route.AUTO))
          .hasMessageContaining("no noise budget");
    }
  }

  @Test
  void should_demand_tls_and_a_token_beyond_loopback() throws Exception {
    InetSocketAddress everywhere = new InetSocketAddress(provider.uri().getPort());
    Provider.Builder withToken = Provider.builder().withAddress(everywhere).withToken(TOKEN);
    Provider.Builder withTls =
        Provider.builder().withAddress(everywhere).withTls(SSLContext.getDefault());
    Analyst.Builder plain = Analyst.builder(URI.create("http://0.0.0.0:" + everywhere.getPort()));

    assertThat(InetAddress.getByName(provider.uri().getHost()).isLoopbackAddress()).isTrue();
    assertThatThrownBy(withToken::start).hasMessageContaining("both TLS and a token");
    assertThatThrownBy(withTls::start).hasMessageContaining("both TLS and a token");
    assertThatThrownBy(plain::build).hasMessageContaining("Use https");
  }

  private void assertRejected(ProviderCall call, byte[] request, int status, String reason) {
    assertThatThrownBy(() -> http.exchange(call, request))
        .hasMessageContainingAll("answered " + status, reason);
  }

  private String statusLine(String request, String header) throws IOException {
    try (Socket socket = new Socket(provider.uri().getHost(), provider.uri().getPort())) {
      socket.setSoTimeout((int) PATIENCE.toMillis());
      String head = "%s HTTP/1.1\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n";
      socket.getOutputStream().write(head.formatted(request, TOKEN, header).getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(13), UTF_8);
    }
  }

  private static byte[] endingIn(byte[] message, int count, int value) {
    byte[] changed = message.clone();
    int end = message.length - Integer.BYTES;
    Arrays.fill(changed, end - count, end, (byte) value);
    return resealed(changed);
  }

  /** Mends the checksum, so that the checks behind it are reached. */
  private static byte[] resealed(byte[] message) {
    CRC32C checksum = new CRC32C();
    checksum.update(message, 0, message.length - Integer.BYTES);
    return ByteBuffer.wrap(message)
        .putInt(message.length - Integer.BYTES, (int) checksum.getValue())
        .array();
  }
}
