package io.blindsum.privatequery.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/**
 * Writes one HTTP response: whole, or as {@link Frame}s once progress has been reported. A report
 * that cannot be written is how a provider learns that the analyst has left. Not thread-safe.
 */
final class ResponseWriter {
  private static final int BLOCK_BYTES = 1 << 16;
  private static final int MOST_DISCARDED_BYTES = 2 * ProviderCall.MOST_BYTES;

  private final HttpExchange exchange;
  private final Deadlines deadlines;
  private boolean framed;

  ResponseWriter(HttpExchange exchange, Deadlines deadlines) {
    this.exchange = exchange;
    this.deadlines = deadlines;
  }

  /** Throws an {@link UncheckedIOException} if the connection is gone. */
  void report(byte[] progress) {
    deadlines.start();
    try {
      if (!framed) {
        framed = true;
        exchange.getResponseHeaders().set("Content-Type", Frame.CONTENT_TYPE);
        // Asks a proxy to pass each frame on at once.
        exchange.getResponseHeaders().set("X-Accel-Buffering", "no");
        exchange.sendResponseHeaders(Frame.ANSWER, 0);
      }
      write(new Frame(Frame.PROGRESS, progress));
      exchange.getResponseBody().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deadlines.stop();
    }
  }

  void answer(byte[] message) throws IOException {
    finish(Frame.ANSWER, "application/octet-stream", message);
  }

  void refuse(int status, String reason) throws IOException {
    finish(status, "text/plain; charset=utf-8", (reason + "\n").getBytes(UTF_8));
  }

  private void finish(int status, String type, byte[] body) throws IOException {
    deadlines.start();
    if (framed) {
      write(new Frame(status, body));
      return;
    }
    exchange.getResponseHeaders().set("Content-Type", type);
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    exchange.sendResponseHeaders(status, body.length);
    write(body);
    exchange.getResponseBody().flush();
    // A client that is still sending would see a reset instead of the answer, so let it finish.
    byte[] block = new byte[BLOCK_BYTES];
    for (int left = MOST_DISCARDED_BYTES, read = 0; left > 0 && read >= 0; left -= read) {
      read = exchange.getRequestBody().read(block);
    }
  }

  private void write(Frame frame) throws IOException {
    write(frame.header());
    write(frame.body());
  }

  private void write(byte[] bytes) throws IOException {
    OutputStream out = exchange.getResponseBody();
    for (int start = 0; start < bytes.length; start += BLOCK_BYTES) {
      out.write(bytes, start, Math.min(BLOCK_BYTES, bytes.length - start));
    }
  }
}
