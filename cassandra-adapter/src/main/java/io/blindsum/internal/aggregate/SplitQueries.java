package io.blindsum.internal.aggregate;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatementBuilder;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Sends one aggregate's requests with the attributes of the application's statement. Thread-safe.
 */
final class SplitQueries {
  /**
   * Just past the ten seconds that Cassandra allows. A client that gave up sooner would send the
   * halves while the server still works on the whole.
   */
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(12);

  private final CqlSession session;
  private final Executor executor;
  private final CqlIdentifier keyspace;
  private final Statement<?> original;
  private final DriverExecutionProfile profile;
  private final Duration timeout;
  private final Set<CompletableFuture<?>> running = ConcurrentHashMap.newKeySet();
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();
  private volatile @Nullable ExecutionInfo latest;
  private volatile boolean cancelled;

  SplitQueries(AggregateCall call) {
    this.session = call.session();
    this.executor = call.executor();
    this.keyspace = call.typed().plan.table().keyspace();
    this.original = call.statement();
    // The server warns of every split that it is an aggregate with no partition key.
    this.profile = call.profile().withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false);
    Duration given = original.getTimeout();
    Duration usual = profile.getDuration(DefaultDriverOption.REQUEST_TIMEOUT);
    this.timeout =
        given != null
            ? given
            : usual.isZero() || usual.compareTo(LEAST_TIMEOUT) > 0 ? usual : LEAST_TIMEOUT;
  }

  /** Sends a statement to a replica of the split. The stage completes off the I/O threads. */
  @SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
  CompletionStage<AsyncResultSet> send(
      SplitStatement query, Split split, int pageSize, @Nullable ByteBuffer pagingState) {
    SimpleStatementBuilder statement =
        SimpleStatement.builder(query.text())
            .addPositionalValues(query.values())
            .setExecutionProfile(profile)
            .setTimeout(timeout)
            .setPageSize(pageSize)
            .setPagingState(pagingState)
            .setConsistencyLevel(original.getConsistencyLevel())
            .setSerialConsistencyLevel(original.getSerialConsistencyLevel())
            .setIdempotence(original.isIdempotent())
            .setTracing(original.isTracing())
            .setNode(original.getNode())
            .setQueryTimestamp(original.getQueryTimestamp())
            .setNowInSeconds(original.getNowInSeconds())
            .setRoutingKeyspace(keyspace);
    for (Map.Entry<String, ByteBuffer> entry : original.getCustomPayload().entrySet()) {
      statement.addCustomPayload(entry.getKey(), entry.getValue());
    }
    SimpleStatement routed = route(statement.build(), split);
    if (cancelled) {
      return CompletableFuture.failedFuture(new CancellationException());
    }
    CompletableFuture<AsyncResultSet> response = session.executeAsync(routed).toCompletableFuture();
    running.add(response);
    if (cancelled) {
      response.cancel(false);
    }
    return response.whenCompleteAsync(
        (page, error) -> {
          running.remove(response);
          if (page != null) {
            latest = page.getExecutionInfo();
            note(page.getExecutionInfo().getWarnings());
          }
        },
        executor);
  }

  private SimpleStatement route(SimpleStatement statement, Split split) {
    Optional<TokenMap> ring = session.getMetadata().getTokenMap();
    if (split instanceof Split.TokenRange range && ring.isPresent()) {
      return statement.setRoutingToken(ring.get().parse(Long.toString(range.through())));
    } else if (split instanceof Split.Slice slice) {
      return statement.setRoutingKey(slice.partition().toArray(ByteBuffer[]::new));
    }
    return statement
        .setRoutingKey(original.getRoutingKey())
        .setRoutingToken(original.getRoutingToken());
  }

  private void note(List<String> received) {
    for (String warning : received) {
      if (warnings.size() < 16) {
        warnings.add(warning);
      }
    }
  }

  /** The distinct warnings of all requests so far. */
  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** How the last request that succeeded went. */
  @Nullable ExecutionInfo latest() {
    return latest;
  }

  /** Abandons the requests in flight, and sends no more. */
  void cancel() {
    cancelled = true;
    running.forEach(response -> response.cancel(false));
  }

  static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? error.getCause()
        : error;
  }

  static boolean isTimeout(Throwable error) {
    Throwable cause = unwrap(error);
    return cause instanceof ReadTimeoutException || cause instanceof DriverTimeoutException;
  }
}
