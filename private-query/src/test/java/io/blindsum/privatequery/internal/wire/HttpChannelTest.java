package io.blindsum.privatequery.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpChannelTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @ParameterizedTest
  @CsvSource({"http, false", "http, true", "https, false", "https, true"})
  void should_blame_neither_tls_nor_the_token_for_a_lost_connection(String scheme, boolean reset)
      throws Exception {
    try (ServerSocket server = new ServerSocket(0, 0, LOOPBACK)) {
      new Thread(() -> hangUpOnEveryone(server, reset)).start();
      Channel channel = channel(scheme, server.getLocalPort(), PATIENCE);

      assertThatThrownBy(() -> channel.exchange(ProviderCall.QUERY, new byte[1]))
          .hasMessageContaining("was lost")
          .hasMessageNotContainingAny("TLS", "token");
    }
  }

  @Test
  void should_hang_up_on_a_provider_that_falls_silent() throws Exception {
    Semaphore resume = new Semaphore(0);
    CountDownLatch noticed = new CountDownLatch(1);
    Channel stalling =
        (call, request, progress) -> {
          try {
            progress.accept(request);
            resume.acquireUninterruptibly();
            while (true) {
              progress.accept(request);
            }
          } finally {
            noticed.countDown();
          }
        };
    try (HttpEndpoint endpoint = serve(stalling)) {
      Channel channel = channel("http", endpoint.address().getPort(), Duration.ofSeconds(2));
      try {
        assertThatThrownBy(() -> channel.exchange(ProviderCall.QUERY, new byte[1]))
            .hasMessageContaining("sent nothing for 2 seconds");
      } finally {
        resume.release();
      }

      await().atMost(PATIENCE).until(() -> noticed.getCount() == 0);
    }
  }

  @Test
  void should_serve_small_requests_while_large_ones_fill_the_queue() throws Exception {
    Semaphore entered = new Semaphore(0);
    Semaphore release = new Semaphore(0);
    Channel holding =
        (call, request, progress) -> {
          if (request.length > 1) {
            entered.release();
            release.acquireUninterruptibly();
          }
          return new byte[3];
        };
    byte[] largest = new byte[ProviderCall.MOST_BYTES];
    try (HttpEndpoint endpoint = serve(holding)) {
      Channel channel = channel("http", endpoint.address().getPort(), PATIENCE);
      Runnable send = () -> channel.exchange(ProviderCall.QUERY, largest);
      CompletableFuture<?> both =
          CompletableFuture.allOf(
              CompletableFuture.runAsync(send, task -> new Thread(task).start()),
              CompletableFuture.runAsync(send, task -> new Thread(task).start()));
      try {
        await().atMost(PATIENCE).until(() -> entered.availablePermits() == 2);

        assertThatThrownBy(() -> channel.exchange(ProviderCall.QUERY, new byte[1 << 22]))
            .hasMessageContainingAll("429", "queue is full", "256 MiB");
        assertThat(channel.exchange(ProviderCall.QUERY, new byte[1])).hasSize(3);
      } finally {
        release.release(2);
      }
      assertThat(both).succeedsWithin(PATIENCE);
    }
  }

  private static HttpEndpoint serve(Channel service) throws IOException {
    return new HttpEndpoint(service, new InetSocketAddress(LOOPBACK, 0), null, null, 2);
  }

  private static Channel channel(String scheme, int port, Duration patience) throws Exception {
    URI uri = new URI(scheme, null, LOOPBACK.getHostAddress(), port, "", null, null);
    return new HttpChannel(uri, "sixteen-characters", null, patience);
  }

  private static void hangUpOnEveryone(ServerSocket server, boolean reset) {
    while (!server.isClosed()) {
      try (Socket socket = server.accept()) {
        socket.setSoLinger(reset, 0);
        int unused = socket.getInputStream().read(new byte[1 << 16]);
      } catch (IOException closed) {
        // The test is over, or the client hung up first.
      }
    }
  }
}
