package io.blindsum.privatequery.internal.wire;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Serves a {@link Channel} over HTTP. A request is judged by its headers, and its body is read into
 * memory only once there is room for it. Thread-safe.
 */
public final class HttpEndpoint implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(HttpEndpoint.class.getName());
  private static final Duration TRANSFER_TIME = Duration.ofMinutes(5);
  private static final int MOST_QUEUED_BYTES = 2 * ProviderCall.MOST_BYTES;

  /** Requests up to this size have room of their own, which large ones cannot fill. */
  private static final int SMALL_REQUEST_BYTES = 2 << 20;

  private static final int MOST_SMALL_QUEUED_BYTES = 64 << 20;

  /** Threads beyond the queries' places, which serve the other calls and turn requests away. */
  private static final int SPARE_THREADS = 16;

  private static final int MOST_WAITING_CONNECTIONS = 256;

  private final Channel service;
  private final @Nullable String token;
  private final HttpServer server;
  private final ThreadPoolExecutor threads;
  private final Deadlines deadlines = new Deadlines(TRANSFER_TIME);
  private final Semaphore smallQueuedBytes = new Semaphore(MOST_SMALL_QUEUED_BYTES);
  private final Semaphore queuedBytes = new Semaphore(MOST_QUEUED_BYTES);

  /** Starts to listen. The service holds at most {@code mostQueries} at once. */
  public HttpEndpoint(
      Channel service,
      InetSocketAddress address,
      @Nullable SSLContext tls,
      @Nullable String token,
      int mostQueries)
      throws IOException {
    this.service = service;
    this.token = token;
    if (tls == null) {
      server = HttpServer.create(address, 0);
    } else {
      HttpsServer secure = HttpsServer.create(address, 0);
      secure.setHttpsConfigurator(new HttpsConfigurator(tls));
      server = secure;
    }
    int count = mostQueries + SPARE_THREADS;
    threads =
        new ThreadPoolExecutor(
            count, count, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(MOST_WAITING_CONNECTIONS));
    threads.allowCoreThreadTimeOut(true);
    server.setExecutor(task -> threads.execute(() -> runWithDeadline(task)));
    server.createContext("/", this::handle);
    server.start();
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  private void runWithDeadline(Runnable task) {
    deadlines.start();
    try {
      task.run();
    } finally {
      deadlines.stop();
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      ResponseWriter response = new ResponseWriter(exchange, deadlines);
      try {
        response.answer(serve(exchange, response));
      } catch (UncheckedIOException analystLeft) {
        throw analystLeft.getCause();
      } catch (Rejection rejection) {
        response.refuse(rejection.status(), String.valueOf(rejection.getMessage()));
      } catch (OutOfMemoryError e) {
        LOG.log(System.Logger.Level.WARNING, "A request ran out of memory.", e);
        response.refuse(Rejection.FAILED, "The provider ran out of memory. Try again later.");
      } catch (RuntimeException e) {
        LOG.log(System.Logger.Level.WARNING, "A request failed: " + e, e);
        response.refuse(Rejection.FAILED, "The provider failed. Its log has the cause.");
      }
    }
  }

  private byte[] serve(HttpExchange exchange, ResponseWriter response) throws IOException {
    if (token != null
        && !BearerTokens.matches(
            exchange.getRequestHeaders().getFirst(BearerTokens.HEADER), token)) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
      throw new Rejection(Rejection.UNAUTHORIZED, "The token is missing or wrong.");
    }
    ProviderCall call = callOf(exchange);
    int length = lengthOf(exchange, call);
    boolean small = length <= SMALL_REQUEST_BYTES;
    Semaphore room = small ? smallQueuedBytes : queuedBytes;
    if (!room.tryAcquire(length)) {
      throw new Rejection(
          Rejection.BUSY,
          "The queue is full: it holds %d MiB of such requests. Try again later."
              .formatted((small ? MOST_SMALL_QUEUED_BYTES : MOST_QUEUED_BYTES) >> 20));
    }
    try {
      byte[] request = new byte[length];
      int read = exchange.getRequestBody().readNBytes(request, 0, length);
      MessageDecoder.require(read == length, "it is cut short");
      deadlines.stop();
      return service.exchange(call, request, response::report);
    } finally {
      room.release(length);
    }
  }

  private static ProviderCall callOf(HttpExchange exchange) {
    for (ProviderCall call : ProviderCall.values()) {
      if (call.path().equals(exchange.getRequestURI().getPath())) {
        if (!exchange.getRequestMethod().equals("POST")) {
          exchange.getResponseHeaders().set("Allow", "POST");
          throw new Rejection(Rejection.WRONG_METHOD, "Use POST.");
        }
        return call;
      }
    }
    throw new Rejection(
        Rejection.NOT_FOUND, "The paths are /v1/metadata, /v1/estimate, /v1/keys and /v1/query.");
  }

  private static int lengthOf(HttpExchange exchange, ProviderCall call) {
    String header = exchange.getRequestHeaders().getFirst("Content-Length");
    if (header == null || !header.matches("\\d+")) {
      throw new Rejection(Rejection.NO_LENGTH, "The request needs a Content-Length.");
    } else if (new BigInteger(header).compareTo(BigInteger.valueOf(call.mostBytes())) > 0) {
      throw new Rejection(
          Rejection.TOO_LARGE,
          "A request to %s may have at most %d bytes.".formatted(call.path(), call.mostBytes()));
    }
    return Integer.parseInt(header);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    deadlines.close();
  }
}
