package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import io.blindsum.core.BlindsumException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes values with the write times and the exact seconds of expiry that they had when they were
 * read. So every later write or deletion still beats them, whenever it arrives. Thread-safe.
 */
final class TimestampedWriter {
  private static final int LONGEST_TTL = 20 * 365 * 24 * 3600;
  private static final int SHORTEST_GRACE = 300;
  private static final String USING = " USING TIMESTAMP ? AND TTL ?";

  private final RowQueries server;
  private final ColumnGroup section;
  private final long graceSeconds;

  /**
   * Makes a writer.
   *
   * @param live whether the application may delete rows meanwhile
   */
  TimestampedWriter(RowQueries server, ColumnGroup section, boolean live) {
    Object grace = section.table().getOptions().get(CqlIdentifier.fromCql("gc_grace_seconds"));
    this.server = server;
    this.section = section;
    this.graceSeconds = live && grace instanceof Integer seconds ? seconds : Long.MAX_VALUE;
    if (graceSeconds < SHORTEST_GRACE) {
      throw new BlindsumException(
          "%s forgets a deletion after %d seconds, so a deleted row could come back. Raise its gc_grace_seconds to %d or more while this runs"
              .formatted(section.tableName(), graceSeconds, SHORTEST_GRACE));
    }
  }

  /** Sets single-cell columns, and leaves the row's own liveness as it is. */
  void update(StoredRow row, Map<CqlIdentifier, ByteBuffer> values, CellTimes stamp) {
    update(row, values, stamp, startOf(stamp));
  }

  /**
   * Like {@link #update}, but with a TTL of one second that starts just before the expiry. Of two
   * cells that tie in write time and expiry, recent releases of Cassandra keep the one with the
   * shorter TTL, and this one wins even if the nodes' clocks differ.
   */
  void updateWithShortestTtl(StoredRow row, Map<CqlIdentifier, ByteBuffer> values, CellTimes stamp) {
    long start = stamp.expires() ? Math.min(stamp.expiry() - 1, Integer.MAX_VALUE) : server.now();
    update(row, values, stamp, start);
  }

  private void update(StoredRow row, Map<CqlIdentifier, ByteBuffer> values, CellTimes stamp, long now) {
    // Unset variables let one prepared statement serve every subset of the columns.
    String cql = updateOf(ColumnGroup.list(section.columns(), "%s = ?", ", "));
    BoundStatement statement = server.bind(cql, 2 + section.columns().size(), row.key());
    run(row, stamped(withValues(statement, 2, values), 0, stamp, now), now);
  }

  /** Sets single-cell columns, and lets the row exist without them. */
  void insert(StoredRow row, Map<CqlIdentifier, ByteBuffer> values, CellTimes stamp) {
    List<ColumnMetadata> all = new ArrayList<>(section.key());
    all.addAll(section.columns());
    String cql =
        "INSERT INTO %s (%s) VALUES (%s)%s"
            .formatted(
                section.tableName(),
                ColumnGroup.list(all, "%s", ", "),
                ColumnGroup.list(all, "?", ", "),
                USING);
    BoundStatement statement = withValues(server.bind(cql, 0, row.key()), row.key().size(), values);
    long now = startOf(stamp);
    run(row, stamped(statement, all.size(), stamp, now), now);
  }

  /** Applies changes to one row, all or none. */
  void apply(StoredRow row, List<CollectionChanges.PartChange> changes) {
    long now = changes.stream().mapToLong(change -> startOf(change.stamp())).min().orElseThrow();
    List<BatchableStatement<?>> statements = new ArrayList<>();
    for (CollectionChanges.PartChange change : changes) {
      BoundStatement statement = server.bind(updateOf(change.assignment()), 3, row.key());
      statements.add(stamped(statement.setBytesUnsafe(2, change.value()), 0, change.stamp(), now));
    }
    run(row, BatchStatement.newInstance(BatchType.UNLOGGED, statements), now);
  }

  void delete(StoredRow row, long writeTime) {
    String cql = "DELETE FROM " + section.tableName() + " USING TIMESTAMP ?" + section.whereKey();
    run(row, server.bind(cql, 1, row.key()).setLong(0, writeTime), server.now());
  }

  private String updateOf(String assignments) {
    return "UPDATE " + section.tableName() + USING + " SET " + assignments + section.whereKey();
  }

  private BoundStatement withValues(
      BoundStatement statement, int first, Map<CqlIdentifier, ByteBuffer> values) {
    BoundStatement result = statement;
    for (int i = 0; i < section.columns().size(); i++) {
      ByteBuffer value = values.get(section.columns().get(i).getName());
      if (value != null) {
        result = result.setBytesUnsafe(first + i, value);
      }
    }
    return result;
  }

  /** The time that a write claims. It is before the expiry, since a TTL of 0 would mean none. */
  private long startOf(CellTimes stamp) {
    long now = server.now();
    return stamp.expires()
        ? Math.max(Math.min(now, stamp.expiry() - 1), stamp.expiry() - LONGEST_TTL)
        : now;
  }

  private static BoundStatement stamped(BoundStatement statement, int at, CellTimes stamp, long now) {
    // An explicit 0 also overrides the table's default_time_to_live.
    int ttl = stamp.expires() ? Math.toIntExact(stamp.expiry() - now) : 0;
    return statement.setLong(at, stamp.writeTime()).setInt(at + 1, ttl);
  }

  private void run(StoredRow row, Statement<?> statement, long now) {
    if (server.now() - row.readAt() > graceSeconds / 2) {
      throw new JobAbortedException(
          "A row of "
              + section.tableName()
              + " was read so long ago that its deletion might be forgotten. Run the command again");
    }
    server.run(statement, now);
  }
}
