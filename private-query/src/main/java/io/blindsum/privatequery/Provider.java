package io.blindsum.privatequery;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.wire.BearerTokens;
import io.blindsum.privatequery.internal.wire.HttpEndpoint;
import io.blindsum.seal.internal.NativeLibrary;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Answers private queries over HTTP. It never has a secret key. Everything in its tables is public
 * to whoever can ask it. Thread-safe.
 */
public final class Provider implements AutoCloseable {
  private final QueryService service;
  private final HttpEndpoint endpoint;
  private final String scheme;

  private Provider(QueryService service, HttpEndpoint endpoint, String scheme) {
    this.service = service;
    this.endpoint = endpoint;
    this.scheme = scheme;
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Serves a table, in place of any of the same name. A running query finishes on the old one, and
   * analysts fetch the new metadata by themselves.
   */
  public void publish(PublicTable table) {
    service.publish(table.data());
  }

  /** The address that it listens on. */
  public URI uri() {
    String host = endpoint.address().getAddress().getHostAddress();
    return URI.create(
        "%s://%s:%s"
            .formatted(
                scheme,
                host.contains(":") ? "[" + host + "]" : host,
                endpoint.address().getPort()));
  }

  /** Stops listening, abandons a running query, and frees the keys. */
  @Override
  public void close() {
    endpoint.close();
    service.close();
  }

  /** Not thread-safe. */
  public static final class Builder {
    private static final int MOST_QUEUE_LENGTH = 1024;

    private final List<PublicTable> tables = new ArrayList<>();
    private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private @Nullable SSLContext tls;
    private @Nullable String token;
    private int queueLength = 16;
    private int keyStoreMegabytes = 512;

    private Builder() {}

    /** Adds a table to serve from the start. */
    public Builder withTable(PublicTable table) {
      tables.add(table);
      return this;
    }

    /** Sets where to listen. The default is a free port on loopback. */
    public Builder withAddress(InetSocketAddress address) {
      this.address = address;
      return this;
    }

    /** Serves HTTPS, with this context's key and certificate. */
    public Builder withTls(SSLContext tls) {
      this.tls = tls;
      return this;
    }

    /** Demands a token of 16 to 512 ASCII characters with every request. */
    public Builder withToken(String token) {
      this.token = BearerTokens.checked(token);
      return this;
    }

    /** Sets how many requests may wait or run before more are turned away. The default is 16. */
    public Builder withQueueLength(int queueLength) {
      if (queueLength < 1 || queueLength > MOST_QUEUE_LENGTH) {
        throw new BlindsumException("The queue's length must be 1 to " + MOST_QUEUE_LENGTH + ".");
      }
      this.queueLength = queueLength;
      return this;
    }

    /**
     * Sets the memory for evaluation keys, beyond which those unused longest are dropped. One
     * analyst's take 6 MB, and 107 MB more for the published protocol. The default is 512.
     */
    public Builder withKeyStoreMegabytes(int megabytes) {
      if (megabytes < 6) {
        throw new BlindsumException("The key store needs at least 6 MB.");
      }
      this.keyStoreMegabytes = megabytes;
      return this;
    }

    /**
     * Starts to listen.
     *
     * @throws BlindsumException if the address is taken, or is not loopback and there is no TLS or
     *     no token
     */
    public Provider start() {
      if (address.isUnresolved()) {
        throw new BlindsumException("Cannot resolve " + address.getHostString() + ".");
      } else if (!address.getAddress().isLoopbackAddress() && (tls == null || token == null)) {
        throw new BlindsumException(
            "Listening on %s, which is not loopback, needs both TLS and a token."
                .formatted(address.getHostString()));
      }
      NativeLibrary.require();
      QueryService service = new QueryService((long) keyStoreMegabytes << 20, operation -> {});
      tables.forEach(table -> service.publish(table.data()));
      try {
        HttpEndpoint endpoint = new HttpEndpoint(service, address, tls, token, queueLength);
        return new Provider(service, endpoint, tls == null ? "http" : "https");
      } catch (IOException e) {
        throw new BlindsumException(
            "Cannot listen on %s:%s: %s."
                .formatted(address.getHostString(), address.getPort(), e.getMessage()),
            e);
      }
    }
  }
}
