package io.blindsum.privatequery.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A provider across HTTP. Thread-safe. */
public final class HttpChannel implements Channel {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)]");
  private static final Pattern CLOSED_IN_HANDSHAKE =
      Pattern.compile("Remote host (terminated|closed)");
  private static final int MOST_ERROR_BYTES = 2048;

  private final String base;
  private final @Nullable String token;
  private final Duration patience;
  private final HttpClient client;
  private final Set<ResponseStream> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;
  private volatile boolean everAnswered;

  /**
   * Checks the address, and connects to nothing yet.
   *
   * @param patience how long the provider may be silent
   */
  public HttpChannel(
      URI provider, @Nullable String token, @Nullable SSLContext tls, Duration patience) {
    boolean secure = "https".equals(provider.getScheme());
    if (provider.getHost() == null
        || !(secure || "http".equals(provider.getScheme()))
        || provider.getUserInfo() != null
        || provider.getQuery() != null
        || provider.getFragment() != null) {
      throw new BlindsumException(
          "Give the provider as https://HOST:PORT, or as http://127.0.0.1:PORT.");
    }
    if (!secure && (tls != null || !LOOPBACK.matcher(provider.getHost()).matches())) {
      throw new BlindsumException(
          "Use https: plain http is only for a provider on loopback that has no certificate.");
    }
    this.base = provider.toString().replaceFirst("/+$", "");
    this.token = token;
    this.patience = patience;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(60));
    this.client = (tls == null ? builder : builder.sslContext(tls)).build();
  }

  @Override
  public byte[] exchange(ProviderCall call, byte[] request, Consumer<byte[]> progress) {
    HttpRequest.Builder post =
        HttpRequest.newBuilder(URI.create(base + call.path()))
            .timeout(patience)
            .header("Content-Type", "application/octet-stream")
            .POST(HttpRequest.BodyPublishers.ofByteArray(request));
    if (token != null) {
      post.header(BearerTokens.HEADER, BearerTokens.header(token));
    }
    try {
      try {
        return attempt(post.build(), progress);
      } catch (UnansweredException connectionWasIdle) {
        return attempt(post.build(), progress);
      }
    } catch (IOException e) {
      throw new BlindsumException(describe(e), e);
    }
  }

  private byte[] attempt(HttpRequest request, Consumer<byte[]> progress) throws IOException {
    try (ResponseStream body = new ResponseStream(patience)) {
      open.add(body);
      try {
        if (closed) {
          throw new ClosedChannelException();
        } else if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException();
        }
        return read(begin(request, body), body, progress);
      } finally {
        open.remove(body);
      }
    }
  }

  private HttpResponse<?> begin(HttpRequest request, ResponseStream body) throws IOException {
    try {
      HttpResponse<?> response = body.awaitHeaders(client.sendAsync(request, headers -> body));
      everAnswered = true;
      return response;
    } catch (IOException e) {
      throw !closed && isLostConnection(e) ? new UnansweredException(e) : e;
    }
  }

  private static byte[] read(HttpResponse<?> response, InputStream body, Consumer<byte[]> progress)
      throws IOException {
    if (response.statusCode() != Frame.ANSWER) {
      throw rejection(response.statusCode(), body.readNBytes(MOST_ERROR_BYTES));
    }
    if (!response.headers().allValues("Content-Type").contains(Frame.CONTENT_TYPE)) {
      byte[] message = body.readNBytes(ProviderCall.MOST_BYTES + 1);
      MessageDecoder.require(message.length <= ProviderCall.MOST_BYTES, "it is too long");
      return message;
    }
    Frame frame = Frame.read(body);
    for (; frame.status() == Frame.PROGRESS; frame = Frame.read(body)) {
      progress.accept(frame.body());
    }
    // Reading to the end also leaves the connection fit for the next call.
    MessageDecoder.require(body.read() < 0, "it goes on after its end");
    if (frame.status() != Frame.ANSWER) {
      throw rejection(frame.status(), frame.body());
    }
    return frame.body();
  }

  private static Rejection rejection(int status, byte[] text) {
    String reason = new String(text, 0, Math.min(text.length, MOST_ERROR_BYTES), UTF_8);
    return new Rejection(
        status,
        "The provider answered %d: %s"
            .formatted(status, reason.replaceAll("\\p{Cc}", " ").strip()));
  }

  private String describe(IOException failure) {
    if (closed) {
      return "The analyst was closed while it waited for " + base + ".";
    } else if (failure instanceof InterruptedIOException) {
      return "Interrupted while waiting for " + base + ".";
    } else if (failure instanceof ConnectException
        || failure instanceof HttpConnectTimeoutException) {
      return "Cannot reach a provider at " + base + ".";
    } else if (failure instanceof HttpTimeoutException) {
      return "The provider at %s sent nothing for %d seconds."
          .formatted(base, patience.toSeconds());
    } else if (failure instanceof ProtocolException) {
      return "What answers at " + base + " does not speak HTTP. Check the scheme and the port.";
    } else if (isLostConnection(failure) && !everAnswered) {
      return "The connection to %s was lost before any response. Check that a provider runs at that scheme and port."
          .formatted(base);
    } else if (isLostConnection(failure)) {
      return "The connection to %s was lost before the answer was complete. The provider may have stopped."
          .formatted(base);
    }
    return "TLS with " + base + " failed: " + failure.getMessage();
  }

  /** Java reports a connection that breaks under TLS as a failure of TLS, which it is not. */
  private static boolean isLostConnection(IOException failure) {
    if (failure instanceof SSLException) {
      return failure.getCause() instanceof IOException cause
          ? isLostConnection(cause)
          : CLOSED_IN_HANDSHAKE.matcher(String.valueOf(failure.getMessage())).find();
    } else if (failure.getCause() instanceof SSLException cause) {
      return isLostConnection(cause);
    }
    return !(failure instanceof ConnectException
        || failure instanceof HttpTimeoutException
        || failure instanceof InterruptedIOException
        || failure instanceof ProtocolException);
  }

  /** Hangs up on the calls in progress, which fail, as do later ones. */
  @Override
  public void abort() {
    closed = true;
    open.forEach(ResponseStream::close);
  }

  /**
   * A connection was lost before any response, as when the provider has just closed an idle one.
   * Any call may then be repeated.
   */
  private static final class UnansweredException extends IOException {
    private static final long serialVersionUID = 1L;

    UnansweredException(IOException cause) {
      super(cause);
    }
  }
}
