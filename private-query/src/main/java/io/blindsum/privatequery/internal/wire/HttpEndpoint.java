package io.blindsum.privatequery.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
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
 * memory only once it has a place in the queue. Thread-safe.
 */
public final class HttpEndpoint implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(HttpEndpoint.class.getName());
  private static final Duration TRANSFER_TIME = Duration.ofMinutes(5);
  private static final int MOST_QUEUED_BYTES = 2 * ProviderCall.MOST_BYTES;

  /** Threads beyond the queue's places, which serve metadata and turn requests away. */
  private static final int SPARE_THREADS = 16;

  private static final int MOST_WAITING_CONNECTIONS = 256;
  private static final int BLOCK_BYTES = 1 << 16;

  private final Channel service;
  private final @Nullable String token;
  private final HttpServer server;
  private final ThreadPoolExecutor threads;
  private final Deadlines deadlines = new Deadlines(TRANSFER_TIME);
  private final Semaphore places;
  private final Semaphore queuedBytes = new Semaphore(MOST_QUEUED_BYTES);

  /** Starts to listen. The queue counts the request that is being answered. */
  public HttpEndpoint(
      Channel service,
      InetSocketAddress address,
      @Nullable SSLContext tls,
      @Nullable String token,
      int queueLength)
      throws IOException {
    this.service = service;
    this.token = token;
    this.places = new Semaphore(queueLength);
    if (tls == null) {
      server = HttpServer.create(address, 0);
    } else {
      HttpsServer secure = HttpsServer.create(address, 0);
      secure.setHttpsConfigurator(new HttpsConfigurator(tls));
      server = secure;
    }
    int count = queueLength + SPARE_THREADS;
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
      int status = 200;
      byte[] body;
      try {
        body = serve(exchange);
      } catch (Rejection rejection) {
        status = rejection.status();
        body = (rejection.getMessage() + "\n").getBytes(UTF_8);
      } catch (RuntimeException | OutOfMemoryError e) {
        LOG.log(System.Logger.Level.WARNING, "A request failed: " + e, e);
        status = 500;
        body = "The provider failed. Its log has the cause.\n".getBytes(UTF_8);
      }
      deadlines.start();
      respond(exchange, status, body);
    }
  }

  private byte[] serve(HttpExchange exchange) throws IOException {
    if (token != null
        && !BearerTokens.matches(
            exchange.getRequestHeaders().getFirst(BearerTokens.HEADER), token)) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
      throw new Rejection(Rejection.UNAUTHORIZED, "The token is missing or wrong.");
    }
    ProviderCall call = callOf(exchange);
    int length = lengthOf(exchange, call);
    if (call == ProviderCall.METADATA) {
      return forward(exchange, call, length);
    }
    take(places, 1);
    try {
      take(queuedBytes, length);
      try {
        return forward(exchange, call, length);
      } finally {
        queuedBytes.release(length);
      }
    } finally {
      places.release();
    }
  }

  private byte[] forward(HttpExchange exchange, ProviderCall call, int length) throws IOException {
    byte[] request = new byte[length];
    int read = exchange.getRequestBody().readNBytes(request, 0, length);
    MessageDecoder.require(read == length, "it is cut short");
    deadlines.stop();
    return service.exchange(call, request);
  }

  private static void take(Semaphore room, int amount) {
    if (!room.tryAcquire(amount)) {
      throw new Rejection(Rejection.BUSY, "The queue is full. Try again later.");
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
    throw new Rejection(Rejection.NOT_FOUND, "The paths are /v1/metadata, /v1/keys and /v1/query.");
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

  private static void respond(HttpExchange exchange, int status, byte[] body) throws IOException {
    String type = status == 200 ? "application/octet-stream" : "text/plain; charset=utf-8";
    exchange.getResponseHeaders().set("Content-Type", type);
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    exchange.sendResponseHeaders(status, body.length);
    OutputStream out = exchange.getResponseBody();
    for (int start = 0; start < body.length; start += BLOCK_BYTES) {
      out.write(body, start, Math.min(BLOCK_BYTES, body.length - start));
    }
    out.flush();
    // A client that is still sending would see a reset instead of the answer, so let it finish.
    byte[] block = new byte[BLOCK_BYTES];
    for (int left = MOST_QUEUED_BYTES, read = 0; left > 0 && read >= 0; left -= read) {
      read = exchange.getRequestBody().read(block);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    deadlines.close();
  }
}
