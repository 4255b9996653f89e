package io.blindsum.privatequery.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** A provider across HTTP. Thread-safe. */
public final class HttpChannel implements Channel {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)]");
  private static final int OK = 200;
  private static final int MOST_ERROR_BYTES = 2048;

  private final String base;
  private final @Nullable String token;
  private final Duration timeout;
  private final HttpClient client;

  /** Checks the address, and connects to nothing yet. */
  public HttpChannel(
      URI provider, @Nullable String token, @Nullable SSLContext tls, Duration timeout) {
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
    this.timeout = timeout;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(60));
    this.client = (tls == null ? builder : builder.sslContext(tls)).build();
  }

  @Override
  public byte[] exchange(ProviderCall call, byte[] request) {
    HttpRequest.Builder post =
        HttpRequest.newBuilder(URI.create(base + call.path()))
            .timeout(timeout)
            .header("Content-Type", "application/octet-stream")
            .POST(HttpRequest.BodyPublishers.ofByteArray(request));
    if (token != null) {
      post.header(BearerTokens.HEADER, BearerTokens.header(token));
    }
    try {
      return read(send(post.build()));
    } catch (ConnectException e) {
      throw new BlindsumException("Cannot reach a provider at " + base + ".", e);
    } catch (SSLException e) {
      throw new BlindsumException("TLS with " + base + " failed: " + e.getMessage(), e);
    } catch (IOException e) {
      throw new BlindsumException("The exchange with " + base + " failed: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindsumException("Interrupted while waiting for " + base + ".", e);
    }
  }

  /** Any call may be repeated, as it must be if the provider has just closed an idle connection. */
  private HttpResponse<InputStream> send(HttpRequest request)
      throws IOException, InterruptedException {
    try {
      return client.send(request, HttpResponse.BodyHandlers.ofInputStream());
    } catch (ConnectException | HttpTimeoutException | SSLHandshakeException e) {
      throw e;
    } catch (IOException closed) {
      return client.send(request, HttpResponse.BodyHandlers.ofInputStream());
    }
  }

  private static byte[] read(HttpResponse<InputStream> response) throws IOException {
    try (InputStream body = response.body()) {
      if (response.statusCode() != OK) {
        String reason = new String(body.readNBytes(MOST_ERROR_BYTES), UTF_8);
        throw new Rejection(
            response.statusCode(),
            "The provider answered %d: %s"
                .formatted(response.statusCode(), reason.replaceAll("\\p{Cc}", " ").strip()));
      }
      byte[] message = body.readNBytes(ProviderCall.MOST_BYTES + 1);
      if (message.length > ProviderCall.MOST_BYTES) {
        throw new IOException("the response has more than " + ProviderCall.MOST_BYTES + " bytes");
      }
      return message;
    }
  }
}
