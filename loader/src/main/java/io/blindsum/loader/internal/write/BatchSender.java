package io.blindsum.loader.internal.write;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.connection.HeartbeatException;
import com.datastax.oss.driver.api.core.servererrors.OverloadedException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import com.datastax.oss.driver.api.core.servererrors.WriteTimeoutException;
import dev.failsafe.Execution;
import dev.failsafe.RetryPolicy;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Retries;
import io.blindsum.internal.backend.StepFuture;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows into batches, and keeps a bounded number of those in flight. Not thread-safe: other
 * threads only queue events, which the caller's thread handles.
 *
 * <p>Rows with one key go to one group, and so into batches that close in the rows' order. A batch
 * gets its timestamp as it closes and keeps it through retries. So the later row wins however the
 * requests overtake each other, and a write that timed out but landed is merely repeated.
 */
public final class BatchSender {
  /** Cassandra refuses a batch past 50 KiB by default. */
  static final int BATCH_WEIGHT = 49 << 10;

  static final int MAX_ATTEMPTS = 10;
  private static final int MAX_OPEN_BATCHES = 128;
  private static final long MAX_WEIGHT_IN_FLIGHT = 16 << 20;

  private final Function<RowBatch, CompletionStage<?>> transport;
  private final int concurrency;
  private final RetryPolicy<Object> retryPolicy;
  private final Runnable whileWaiting;
  private final Map<Object, RowBatch> open = new LinkedHashMap<>();
  private final Set<RowBatch> inFlight = new HashSet<>();
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private int batchWeight = BATCH_WEIGHT;
  private long weightInFlight;
  private long lastTimestamp;
  private long written;
  private long retries;

  /** {@code whileWaiting} runs several times a second for as long as the caller is held up. */
  public BatchSender(
      Function<RowBatch, CompletionStage<?>> transport,
      int concurrency,
      Duration firstPause,
      Runnable whileWaiting) {
    this.transport = transport;
    this.concurrency = concurrency;
    this.retryPolicy = Retries.withBackoff(MAX_ATTEMPTS, firstPause, BatchSender::isTransient);
    this.whileWaiting = whileWaiting;
  }

  /** Takes a row, waiting if too much is in flight. Rows with one {@code key} keep their order. */
  public void add(EncodedRow row, long record, Object group, long key) {
    RowBatch batch = open.get(group);
    if (batch != null && (batch.weight + row.weight > batchWeight || !batch.keys.add(key))) {
      close(group);
      batch = null;
    }
    if (batch == null) {
      if (open.size() == MAX_OPEN_BATCHES) {
        close(open.keySet().iterator().next());
      }
      batch = new RowBatch(record);
      batch.keys.add(key);
      open.put(group, batch);
    }
    batch.add(row);
    if (batch.weight >= batchWeight) {
      close(group);
    }
  }

  /** Sends what is left, and waits until all is stored. */
  public void finish() {
    List.copyOf(open.keySet()).forEach(this::close);
    while (!inFlight.isEmpty()) {
      handleEvent();
    }
  }

  /** The first record that may not be stored yet, given that {@code next} has not been added. */
  public long firstUnstored(long next) {
    long first = next;
    for (RowBatch batch : open.values()) {
      first = Math.min(first, batch.firstRecord);
    }
    for (RowBatch batch : inFlight) {
      first = Math.min(first, batch.firstRecord);
    }
    return first;
  }

  public long written() {
    return written;
  }

  public long retries() {
    return retries;
  }

  private void close(Object group) {
    // The batch stays in the map meanwhile, so that a checkpoint does not pass it.
    while (!events.isEmpty()
        || inFlight.size() >= concurrency
        || weightInFlight > MAX_WEIGHT_IN_FLIGHT) {
      handleEvent();
    }
    RowBatch batch = open.remove(group);
    if (batch != null) {
      long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
      lastTimestamp = Math.max(lastTimestamp + 1, now);
      batch.timestamp = lastTimestamp;
      start(batch);
    }
  }

  private void start(RowBatch batch) {
    inFlight.add(batch);
    weightInFlight += batch.weight;
    send(batch, Execution.of(retryPolicy));
  }

  private void send(RowBatch batch, Execution<Object> attempts) {
    batch.attempts++;
    transport
        .apply(batch)
        .whenComplete(
            (result, failure) ->
                events.add(
                    () ->
                        done(
                            batch, attempts, failure == null ? null : StepFuture.unwrap(failure))));
  }

  private void done(RowBatch batch, Execution<Object> attempts, @Nullable Throwable failure) {
    if (failure == null) {
      written += batch.rows.size();
      forget(batch);

    } else if (isTooLarge(failure) && batch.rows.size() > 1) {
      // This server has a lower limit than the default.
      batchWeight = Math.min(batchWeight, batch.weight / 2);
      forget(batch);
      start(batch.part(0, batch.rows.size() / 2));
      start(batch.part(batch.rows.size() / 2, batch.rows.size()));
    } else {
      retry(batch, attempts, failure);
    }
  }

  private void retry(RowBatch batch, Execution<Object> attempts, Throwable failure) {
    attempts.recordException(failure);
    if (attempts.isComplete()) {
      String tries = batch.attempts > 1 ? " " + batch.attempts + " times" : "";
      throw new BlindsumException(
          "A write failed%s: %s. Run the same command again to go on from here"
              .formatted(tries, failure.getMessage()),
          failure);
    }
    retries++;
    CompletableFuture.delayedExecutor(
            attempts.getDelay().toNanos(), TimeUnit.NANOSECONDS, events::add)
        .execute(() -> send(batch, attempts));
  }

  private void forget(RowBatch batch) {
    inFlight.remove(batch);
    weightInFlight -= batch.weight;
  }

  private void handleEvent() {
    try {
      Runnable event = events.poll(100, TimeUnit.MILLISECONDS);
      if (event != null) {
        event.run();
      }
      whileWaiting.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindsumException("The load was interrupted", e);
    }
  }

  private static boolean isTooLarge(Throwable failure) {
    return String.valueOf(failure.getMessage()).contains("Batch too large")
        || (failure.getCause() != null && isTooLarge(failure.getCause()));
  }

  private static boolean isTransient(Throwable failure) {
    return failure instanceof DriverTimeoutException
        || failure instanceof WriteTimeoutException
        || failure instanceof OverloadedException
        || failure instanceof UnavailableException
        || failure instanceof AllNodesFailedException
        || failure instanceof ClosedConnectionException
        || failure instanceof HeartbeatException
        || failure instanceof RequestThrottlingException;
  }
}
