package io.blindsum.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** An HTTP server on loopback that fails in the way that a test chooses. */
final class FaultyService implements AutoCloseable {
  record Received(Headers headers, String body) {}

  final List<Received> requests = new CopyOnWriteArrayList<>();

  /** Opens when a client has closed a connection on which bytes were dripping. */
  final CountDownLatch hungUp = new CountDownLatch(1);

  private final CountDownLatch closed = new CountDownLatch(1);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile HttpHandler fault = exchange -> isClosedWithin(Long.MAX_VALUE);

  /** At first it accepts requests and never answers. */
  FaultyService() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          requests.add(new Received(exchange.getRequestHeaders(), body));
          fault.handle(exchange);
        });
    server.start();
  }

  String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  void answer(int status, Function<Received, String> body) {
    fault = exchange -> send(exchange, status, body.apply(requests.get(requests.size() - 1)));
  }

  void redirect(String address) {
    fault =
        exchange -> {
          exchange.getResponseHeaders().add("Location", address + exchange.getRequestURI());
          send(exchange, 307, "moved");
        };
  }

  void drip() {
    fault =
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          try {
            while (!isClosedWithin(50)) {
              exchange.getResponseBody().write(' ');
              exchange.getResponseBody().flush();
            }
          } catch (IOException e) {
            hungUp.countDown();
          }
        };
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  private boolean isClosedWithin(long milliseconds) {
    try {
      return closed.await(milliseconds, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  @Override
  public void close() {
    if (closed.getCount() > 0) {
      closed.countDown();
      server.stop(0);
      threads.shutdown();
    }
  }
}
