package io.blindsum.privatequery;

import io.blindsum.privatequery.internal.wire.BearerTokens;
import io.blindsum.privatequery.internal.wire.HttpChannel;
import io.blindsum.privatequery.route.Route;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Asks a {@link Provider} for aggregates without showing it the constants of the WHERE clause. The
 * provider does see the query's shape: its columns, its operators and its formulas.
 *
 * <p>The first query fetches the table's metadata and uploads evaluation keys. After that a query
 * is one request and one response, until the table changes or the provider drops the keys. Only the
 * published route asks for an estimate beforehand. Every failure is a {@link
 * io.blindsum.core.BlindsumException} that quotes no constant.
 *
 * <p>Thread-safe: queries take turns. Interrupting a thread abandons its query, at the provider
 * too.
 */
public final class Analyst implements AutoCloseable {
  /** How long a provider may be silent. It allows five minutes for a request to arrive. */
  private static final Duration PATIENCE = Duration.ofMinutes(6);

  private final QueryClient client;

  private Analyst(QueryClient client) {
    this.client = client;
  }

  /** Starts to describe an analyst of a provider. Only one on loopback may use plain HTTP. */
  public static Builder builder(URI provider) {
    return new Builder(provider);
  }

  /** Answers a query by the cheapest route. */
  public Answer ask(String sql) {
    return ask(sql, Route.AUTO);
  }

  /** Answers a query, or refuses it beforehand if the route cannot answer it exactly. */
  public Answer ask(String sql, Route route) {
    return ask(sql, route, progress -> {});
  }

  /**
   * Answers a query, and reports on it: first the provider's estimate, and then a few times a
   * second how far it is.
   *
   * @param listener is called on this thread. If it throws, the query is abandoned
   */
  public Answer ask(String sql, Route route, Consumer<QueryProgress> listener) {
    return client.ask(sql, route, listener);
  }

  /**
   * Returns what the provider expects a query to cost, or fails as {@link #ask} would if that is
   * past its limits. It shows the provider the query's shape, and starts no work.
   */
  public QueryEstimate estimate(String sql, Route route) {
    return client.estimate(sql, route);
  }

  /** Describes for people how a query would be answered, and what the provider would see. */
  public String explain(String sql, Route route) {
    return client.explain(sql, route);
  }

  /** Abandons a query that another thread waits for, and frees the secret keys. */
  @Override
  public void close() {
    client.close();
  }

  /** Not thread-safe. */
  public static final class Builder {
    private final URI provider;
    private @Nullable String token;
    private @Nullable SSLContext tls;
    private AnalystStore store = AnalystStore.NONE;

    private Builder(URI provider) {
      this.provider = provider;
    }

    /** Sets the token that the provider demands. */
    public Builder withToken(String token) {
      this.token = BearerTokens.checked(token);
      return this;
    }

    /** Sets whose certificates to trust, in place of the JVM's defaults. */
    public Builder withTls(SSLContext tls) {
      this.tls = tls;
      return this;
    }

    /**
     * Keeps keys and metadata in a directory, so that later analysts skip their exchange. Whoever
     * can read it can decrypt the filters of recorded requests. By default nothing is kept.
     */
    public Builder withStateDirectory(Path directory) {
      this.store = AnalystStore.in(directory, provider);
      return this;
    }

    /** Returns the analyst, which connects when it is first asked. */
    public Analyst build() {
      return new Analyst(new QueryClient(new HttpChannel(provider, token, tls, PATIENCE), store));
    }
  }
}
