package io.blindsum.privatequery;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.wire.BearerTokens;
import io.blindsum.privatequery.internal.wire.HttpEndpoint;
import io.blindsum.seal.internal.NativeLibrary;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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

  /** Stops listening, abandons the running queries, and frees the keys. */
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
    private int queueLength = ProviderLimits.DEFAULTS.queueLength();
    private long keyStoreBytes = ProviderLimits.DEFAULTS.keyStoreBytes();
    private Duration timeLimit = ProviderLimits.DEFAULTS.time();
    private long memoryLimit = ProviderLimits.DEFAULTS.memoryBytes();
    private Consumer<String> observer = operation -> {};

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

    /**
     * Refuses queries whose estimated time is longer, and stops one that runs twice as long. The
     * default is ten minutes.
     */
    public Builder withTimeLimit(Duration limit) {
      if (limit.isNegative() || limit.isZero()) {
        throw new BlindsumException("The time limit must be positive.");
      }
      this.timeLimit = limit;
      return this;
    }

    /**
     * Refuses queries whose estimated memory is more. The default is 2,048, or half of Java's heap
     * if that is less.
     */
    public Builder withMemoryLimitMegabytes(int megabytes) {
      long heap = Runtime.getRuntime().maxMemory() >> 20;
      if (megabytes < 1 || megabytes > heap) {
        throw new BlindsumException(
            "The memory limit must be 1 to %d MB, which is Java's heap. -Xmx raises that."
                .formatted(heap));
      }
      this.memoryLimit = (long) megabytes << 20;
      return this;
    }

    /** Names each operation on ciphertexts to an observer, on the thread that performs it. */
    Builder withObserver(Consumer<String> observer) {
      this.observer = observer;
      return this;
    }

    /**
     * Sets how many long queries may wait or run before more are turned away. Short ones have a
     * queue of their own, of the same length. The default is 16.
     */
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
      this.keyStoreBytes = (long) megabytes << 20;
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
      QueryService service =
          new QueryService(
              new ProviderLimits(
                  timeLimit,
                  memoryLimit,
                  queueLength,
                  keyStoreBytes,
                  ProviderLimits.DEFAULTS.threads()),
              observer);
      tables.forEach(table -> service.publish(table.data()));
      try {
        HttpEndpoint endpoint = new HttpEndpoint(service, address, tls, token, 2 * queueLength);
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
