package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import io.blindsum.core.BlindsumException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds when a row that holds only its key expires. CQL has no function for that, so this asks for
 * the row as if at later times.
 *
 * <p>One replica may lack the row. But a read in the future sees expiring cells as tombstones, and
 * read repair would spread those. So where a table has read repair, a read in the present first
 * makes its live replicas alike, and then only one of them is asked at a time.
 */
public record RowExpiry(ColumnGroup group, StoredRow row, @Nullable ConsistencyLevel level) {
  private static final long END_OF_TIME = Integer.MAX_VALUE - 1;

  static RowExpiry of(ColumnGroup group, StoredRow row) {
    if (!group.queries.repairsOnRead(group.table)) {
      return new RowExpiry(group, row, null);
    }
    try {
      group.exists(row.key(), group.queries.now(), ConsistencyLevel.ALL);
    } catch (UnavailableException e) {
      group.exists(row.key(), group.queries.now(), levelOfLiveReplicas(e));
    }
    return new RowExpiry(group, row, ConsistencyLevel.ONE);
  }

  private static ConsistencyLevel levelOfLiveReplicas(UnavailableException failure) {
    int alive = failure.getAlive();
    if (alive <= 3) {
      return List.of(ConsistencyLevel.ONE, ConsistencyLevel.TWO, ConsistencyLevel.THREE)
          .get(Math.max(0, alive - 1));
    } else if (alive <= failure.getRequired() / 2 + 1) {
      return ConsistencyLevel.QUORUM;
    }
    throw new BlindsumException(
        "the TTL of a row that is only a key cannot be read while %d of its %d replicas are up. Try again when all are"
            .formatted(alive, failure.getRequired()),
        failure);
  }

  /** The first second at which the row is gone, or {@link CellTimes#NEVER}. */
  public long find() {
    long present = row.readAt();
    long absent = END_OF_TIME;
    if (existsAt(absent)) {
      return CellTimes.NEVER;
    }
    while (absent - present > 1) {
      long middle = (present + absent) / 2;
      if (existsAt(middle)) {
        present = middle;
      } else {
        absent = middle;
      }
    }
    return absent;
  }

  /**
   * Whether the row exists until about this second, or for good if that is {@link CellTimes#NEVER}.
   */
  boolean isAround(long expiry) {
    if (expiry == CellTimes.NEVER) {
      return existsAt(END_OF_TIME);
    }
    return existsAt(Math.max(row.readAt(), expiry - CellTimes.SLACK_SECONDS))
        && !existsAt(Math.min(END_OF_TIME, expiry + CellTimes.SLACK_SECONDS));
  }

  private boolean existsAt(long second) {
    return group.exists(row.key(), second, level);
  }
}
