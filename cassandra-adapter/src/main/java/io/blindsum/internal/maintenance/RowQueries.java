package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.QueryConsistencyException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.driver.DriverSchema;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Runs a job's statements, which are all idempotent, and tells the server's time. Thread-safe. */
final class RowQueries {
  private static final int ATTEMPTS = 5;
  private static final CqlIdentifier READ_REPAIR = CqlIdentifier.fromInternal("read_repair");
  private static final Duration CLOCK_LIFE = Duration.ofMinutes(1);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);

  private final CqlSession session;
  private final ConsistencyLevel consistency;
  private final Map<String, PreparedStatement> prepared = new ConcurrentHashMap<>();
  private volatile ClockReading clock;

  private record ClockReading(long serverMillis, long localNanos) {}

  RowQueries(CqlSession session, ConsistencyLevel consistency) {
    // Only with version 5 can a request name its own time, and so an exact second of expiry.
    if (session.getContext().getProtocolVersion().getCode() < ProtocolVersion.V5.getCode()) {
      throw new BlindsumException(
          "Work on whole tables needs version 5 of the native protocol, and so Cassandra 4.0 or later");
    }
    String partitioner =
        session.getMetadata().getTokenMap().map(TokenMap::getPartitionerName).orElse("");
    if (!partitioner.endsWith("Murmur3Partitioner")) {
      throw new BlindsumException(
          "Work on whole tables needs Murmur3Partitioner, and the driver's token map switched on");
    }
    this.session = session;
    this.consistency = consistency;
    this.clock = readClock(session);
  }

  /** The server's time in seconds since the epoch. This machine's time of day plays no part. */
  long now() {
    return nowMillis() / 1000;
  }

  long nowMillis() {
    ClockReading last = clock;
    if (System.nanoTime() - last.localNanos() > CLOCK_LIFE.toNanos()) {
      last = readClock(session);
      clock = last;
    }
    long elapsed = System.nanoTime() - last.localNanos();
    return last.serverMillis() + TimeUnit.NANOSECONDS.toMillis(elapsed);
  }

  private static ClockReading readClock(CqlSession session) {
    Row row = session.execute("SELECT toUnixTimestamp(now()) FROM system.local").one();
    return new ClockReading(Objects.requireNonNull(row).getLong(0), System.nanoTime());
  }

  /** Whether a read hands what one replica lacks to it, by the newest schema that is known. */
  boolean repairsOnRead(TableMetadata table) {
    TableMetadata current =
        DriverSchema.findTable(session.getMetadata(), MaintenanceContext.nameOf(table)).orElse(table);
    return !"NONE".equalsIgnoreCase(String.valueOf(current.getOptions().get(READ_REPAIR)));
  }

  /** Binds CQL bytes to a statement's variables, from the one at index {@code first} on. */
  BoundStatement bind(String cql, int first, List<ByteBuffer> values) {
    BoundStatementBuilder builder =
        prepared.computeIfAbsent(cql, session::prepare).boundStatementBuilder();
    for (int i = 0; i < values.size(); i++) {
      builder = builder.setBytesUnsafe(first + i, values.get(i));
    }
    return builder.build();
  }

  /**
   * The same read, sent as text. A node keeps a prepared statement when read_repair is altered, and
   * goes on running it with the old setting.
   */
  static SimpleStatement withCurrentReadRepair(BoundStatement read) {
    return SimpleStatement.newInstance(
            read.getPreparedStatement().getQuery(), read.getValues().toArray())
        .setRoutingKeyspace(read.getRoutingKeyspace())
        .setRoutingKey(read.getRoutingKey());
  }

  /** Runs a statement as if the time were {@code now}, at the job's consistency or its own. */
  ResultSet run(Statement<?> statement, long now) {
    Statement<?> request =
        statement
            .setConsistencyLevel(
                Objects.requireNonNullElse(statement.getConsistencyLevel(), consistency))
            .setNowInSeconds(Math.toIntExact(now))
            .setIdempotent(true);
    for (int attempt = 1; ; attempt++) {
      try {
        return session.execute(request);
      } catch (DriverTimeoutException | QueryConsistencyException | AllNodesFailedException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
        pause(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
      }
    }
  }

  static void pause(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindsumException("Interrupted", e);
    }
  }
}
