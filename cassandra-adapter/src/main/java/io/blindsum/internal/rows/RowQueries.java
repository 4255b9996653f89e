package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.QueryConsistencyException;
import dev.failsafe.RetryPolicy;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.backend.Retries;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.value.ByteRow;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Runs a job's statements, which are all idempotent, and tells the server's time. Thread-safe. */
public final class RowQueries {

  private static final CqlIdentifier READ_REPAIR = CqlIdentifier.fromInternal("read_repair");
  private static final Duration CLOCK_LIFE = Duration.ofMinutes(1);
  private static final RetryPolicy<Object> RETRIES =
      Retries.withBackoff(
          5,
          Duration.ofMillis(250),
          failure ->
              failure instanceof DriverTimeoutException
                  || failure instanceof QueryConsistencyException
                  || failure instanceof AllNodesFailedException);

  private final Backend backend;
  private final ConsistencyLevel consistency;
  private final Map<String, PreparedQuery> prepared = new ConcurrentHashMap<>();
  private volatile ClockReading clock;

  private record ClockReading(long serverMillis, long localNanos) {}

  public RowQueries(Backend backend, ConsistencyLevel consistency) {
    // Only with version 5 can a request name its own time, and so an exact second of expiry.
    if (backend.protocolVersion() < ProtocolVersion.V5.getCode()) {
      throw new BlindsumException(
          "Work on whole tables needs version 5 of the native protocol, and so Cassandra 4.0 or later");
    } else if (backend.ring(CqlIdentifier.fromInternal("system")).isEmpty()) {
      throw new BlindsumException(
          "Work on whole tables needs Murmur3Partitioner, and the driver's token map switched on");
    }
    this.backend = backend;
    this.consistency = consistency;
    this.clock = readClock(backend);
  }

  /** The server's time in seconds since the epoch. This machine's time of day plays no part. */
  public long now() {
    return nowMillis() / 1000;
  }

  long nowMillis() {
    ClockReading last = clock;
    if (System.nanoTime() - last.localNanos() > CLOCK_LIFE.toNanos()) {
      last = readClock(backend);
      clock = last;
    }
    long elapsed = System.nanoTime() - last.localNanos();
    return last.serverMillis() + TimeUnit.NANOSECONDS.toMillis(elapsed);
  }

  private static ClockReading readClock(Backend backend) {
    ByteRow row = backend.row("SELECT toUnixTimestamp(now()) FROM system.local");
    return new ClockReading(row.getLong(0), System.nanoTime());
  }

  /** Whether a read hands what one replica lacks to it, by the newest schema that is known. */
  public boolean repairsOnRead(CellTable table) {
    Schema.Table current =
        backend.schema().table(table.name.keyspace(), table.name.table()).orElse(table.schema);
    return !"NONE".equalsIgnoreCase(String.valueOf(current.options().get(READ_REPAIR)));
  }

  /** The attributes of a statement that runs as if the time were {@code now}. */
  public Attributes attributes(long now) {
    Attributes attributes = backend.newAttributes();
    attributes.consistency = consistency;
    attributes.nowInSeconds = Math.toIntExact(now);
    attributes.idempotent = true;
    return attributes;
  }

  Query bind(String cql, ByteRow values, long now) {
    try {
      PreparedQuery statement =
          prepared.computeIfAbsent(
              cql, text -> StepFuture.await(backend.prepare(text, backend.newAttributes())));
      return new Query.BoundQuery(statement, values, attributes(now));
    } catch (InvalidQueryException e) {
      throw explained(e);
    }
  }

  /**
   * A read that is sent as text. A node keeps a prepared statement when read_repair is altered, and
   * goes on running it with the old setting.
   */
  Query withCurrentReadRepair(String cql, ByteRow values, long now) {
    return new Query.TextQuery(cql, values, attributes(now));
  }

  Page run(Query query) {
    try {
      return Retries.run(RETRIES, () -> backend.run(query));
    } catch (InvalidQueryException e) {
      throw explained(e);
    }
  }

  private static RuntimeException explained(InvalidQueryException error) {
    String message = String.valueOf(error.getMessage());
    return message.startsWith("Guardrail ")
        ? new JobAbortedException(
            "The cluster refused to read or write a row. Lift the guardrail for the time being, or use a superuser's role, which guardrails exempt, and try again. "
                + message)
        : error;
  }

  public static void pause(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Ends a job whose thread was interrupted, and keeps that status. */
  public static BlindsumException interrupted(Exception cause) {
    Thread.currentThread().interrupt();
    return new BlindsumException("Interrupted", cause);
  }
}
