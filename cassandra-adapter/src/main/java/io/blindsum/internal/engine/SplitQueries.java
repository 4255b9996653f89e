package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.plan.SplitStatement;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends one aggregate's requests with the attributes of the application's statement. Thread-safe.
 */
final class SplitQueries {

  final StallWatch stalls;

  /** The time-out of each request, or zero. */
  final long timeoutNanos;

  private final AggregateCall call;
  private final DriverExecutionProfile profile;

  private final Set<CompletableFuture<?>> running = ConcurrentHashMap.newKeySet();
  private final PageWarnings warnings;
  private volatile @Nullable Object latestDetails;
  private volatile boolean cancelled;

  SplitQueries(AggregateCall call) {
    Attributes original = call.attributes().get();
    this.call = call;
    this.warnings = PageWarnings.ofAggregate(call.clauses());
    // The driver would log a warning once for each split.
    this.profile = original.profile.withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false);
    Duration timeout =
        original.timeoutInForce().isNegative() ? Duration.ZERO : original.timeoutInForce();
    this.stalls = new StallWatch(call.clock(), timeout);
    this.timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
  }

  /** Sends a statement to a replica of the split. The stage completes off the I/O threads. */
  @SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
  CompletionStage<Page> send(
      SplitStatement query, Split split, int pageSize, @Nullable ByteBuffer pagingState) {
    Attributes attributes = call.attributes().get();
    boolean largerPage = pageSize > attributes.pageSizeInForce();
    attributes.profile = profile;
    attributes.profileName = null;

    attributes.pageSize = pageSize;
    attributes.pagingState = pagingState;
    attributes.keyspace = null;
    attributes.routingKeyspace = call.plan().table().keyspace();
    if (split instanceof Split.TokenRange range) {
      attributes.routeToToken(range.through());
    } else if (split instanceof Split.Slice slice) {
      attributes.routeToPartition(slice.partition());
    }
    if (cancelled) {
      return CompletableFuture.failedFuture(new CancellationException());
    }
    CompletableFuture<Page> response =
        call.backend()
            .execute(new Query.TextQuery(query.text(), ByteRow.copyOf(query.values()), attributes));
    running.add(response);
    if (cancelled) {
      response.cancel(false);
    }
    return response.whenCompleteAsync(
        (page, error) -> {
          running.remove(response);
          if (page != null) {
            latestDetails = page.details();
            warnings.note(page.warnings(), largerPage);
          }
        },
        call.executor());
  }

  /**
   * A page with the warnings of the requests since the page before, and the details of the last.
   */
  Page pageOf(List<ByteRow> rows, @Nullable ByteBuffer pagingState) {
    return new Page(
        call.typed().rows.columns(),
        rows,
        pagingState,
        warnings.take(),
        Objects.requireNonNull(latestDetails));
  }

  /** Abandons the requests in flight, and sends no more. */
  void cancel() {
    cancelled = true;
    running.forEach(response -> response.cancel(false));
  }

  static boolean isTimeout(Throwable error) {
    Throwable cause = StepFuture.unwrap(error);
    return cause instanceof ReadTimeoutException || cause instanceof DriverTimeoutException;
  }
}
