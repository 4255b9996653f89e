package io.blindsum.internal.rows;

import static com.datastax.oss.protocol.internal.ProtocolConstants.UNSET_VALUE;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes values with the write times and the exact seconds of expiry that they had when they were
 * read. So every later write or deletion still beats them, whenever it arrives.
 *
 * <p>A write time goes in the request, as the driver's own does. Guardrails limit only USING
 * TIMESTAMP, which is left for a batch whose statements differ in their times. Thread-safe.
 */
public final class TimestampedWriter {
  private static final int LONGEST_TTL = 20 * 365 * 24 * 3600;
  private static final int SHORTEST_GRACE = 300;
  private static final String USING = " USING TTL ?";

  private final RowQueries queries;
  private final ColumnGroup group;
  private final long graceSeconds;

  /**
   * Makes a writer.
   *
   * @param live whether the application may delete rows meanwhile
   */
  public TimestampedWriter(ColumnGroup group, boolean live) {
    Object grace = group.table.schema.options().get(CqlIdentifier.fromCql("gc_grace_seconds"));
    this.queries = group.queries;
    this.group = group;
    this.graceSeconds = live && grace instanceof Integer seconds ? seconds : Long.MAX_VALUE;
    if (graceSeconds < SHORTEST_GRACE) {
      throw new BlindsumException(
          "%s forgets a deletion after %d seconds, so a deleted row could come back. Raise its gc_grace_seconds to %d or more while this runs"
              .formatted(group.table.name, graceSeconds, SHORTEST_GRACE));
    }
  }

  /** Sets single-cell columns, and leaves the row's own liveness as it is. */
  public void update(StoredRow row, Map<CqlIdentifier, ByteBuffer> values, CellTimes stamp) {
    update(row, values, stamp, startOf(stamp));
  }

  /**
   * Like {@link #update}, but with a TTL of one second that starts just before the expiry. Of two
   * cells that tie in write time and expiry, recent releases of Cassandra keep the one with the
   * shorter TTL, and this one wins even if the nodes' clocks differ.
   */
  public void updateWithShortestTtl(
      StoredRow row, Map<CqlIdentifier, ByteBuffer> values, CellTimes stamp) {
    long start = stamp.expires() ? Math.min(stamp.expiry() - 1, Integer.MAX_VALUE) : queries.now();
    update(row, values, stamp, start);
  }

  private void update(
      StoredRow row, Map<CqlIdentifier, ByteBuffer> values, CellTimes stamp, long now) {
    // Unset variables let one prepared statement serve every subset of the columns.
    String cql = updateOf(USING, CqlNames.list(group.columns(), "%s = ?", ", "));
    run(
        row,
        queries.bind(cql, join(ttlOf(stamp, now), orUnset(values), row.key()), now),
        stamp.writeTime());
  }

  /** Sets single-cell columns, and lets the row exist without them. */
  void insert(StoredRow row, Map<CqlIdentifier, ByteBuffer> values, CellTimes stamp) {
    List<CqlIdentifier> all = Stream.concat(group.key.stream(), group.columns().stream()).toList();
    String cql =
        "INSERT INTO %s (%s) VALUES (%s)%s"
            .formatted(
                group.table.name,
                CqlNames.list(all, "%s", ", "),
                CqlNames.list(all, "?", ", "),
                USING);
    long now = startOf(stamp);
    run(
        row,
        queries.bind(cql, join(row.key(), orUnset(values), ttlOf(stamp, now)), now),
        stamp.writeTime());
  }

  /** Applies changes to one row, all or none. */
  void apply(StoredRow row, List<CollectionChanges.PartChange> changes) {
    long now = changes.stream().mapToLong(change -> startOf(change.stamp())).min().orElseThrow();
    long first = changes.get(0).stamp().writeTime();
    List<Query> batch = new ArrayList<>();
    for (CollectionChanges.PartChange change : changes) {
      long time = change.stamp().writeTime();
      String using = time == first ? USING : USING + " AND TIMESTAMP ?";
      ByteRow values =
          join(
              ttlOf(change.stamp(), now),
              time == first ? List.of() : List.of(ByteRow.bytesOf(time)),
              Collections.singletonList(change.value()),
              row.key());
      batch.add(queries.bind(updateOf(using, change.assignment()), values, now));
    }
    run(
        row,
        new Query.BatchQuery(ProtocolConstants.BatchType.UNLOGGED, batch, queries.attributes(now)),
        first);
  }

  void delete(StoredRow row, long writeTime) {
    String cql = "DELETE FROM " + group.table.name + group.whereKey;
    run(row, queries.bind(cql, join(row.key()), queries.now()), writeTime);
  }

  private String updateOf(String using, String assignments) {
    return "UPDATE " + group.table.name + using + " SET " + assignments + group.whereKey;
  }

  private List<ByteBuffer> orUnset(Map<CqlIdentifier, ByteBuffer> values) {
    return group.columns().stream().map(name -> values.getOrDefault(name, UNSET_VALUE)).toList();
  }

  private static ByteRow join(List<?>... parts) {
    return new ByteRow(Stream.of(parts).flatMap(List::stream).toArray(ByteBuffer[]::new));
  }

  /** The time that a write claims. It is before the expiry, since a TTL of 0 would mean none. */
  private long startOf(CellTimes stamp) {
    long now = queries.now();
    return stamp.expires()
        ? Math.max(Math.min(now, stamp.expiry() - 1), stamp.expiry() - LONGEST_TTL)
        : now;
  }

  private static List<ByteBuffer> ttlOf(CellTimes stamp, long now) {
    // An explicit 0 also overrides the table's default_time_to_live.
    int ttl = stamp.expires() ? Math.toIntExact(stamp.expiry() - now) : 0;
    return List.of(ByteRow.bytesOf(ttl));
  }

  private void run(StoredRow row, Query query, long writeTime) {
    if (queries.now() - row.readAt() > graceSeconds / 2) {
      throw new JobAbortedException(
          "A row of "
              + group.table.name
              + " was read so long ago that its deletion might be forgotten. Run the command again");
    }
    query.attributes().timestamp = writeTime;
    queries.run(query);
  }
}
