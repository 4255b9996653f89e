package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.SelectClauses;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.value.Literals;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a scan's first splits, so that none crosses from one node's tokens into another's. */
final class InitialSplits {
  private InitialSplits() {}

  /**
   * The splits in order, each with a value that stands for the replicas that hold it.
   *
   * @param from a token below which nothing needs to be read
   */
  static Map<Split, Object> splits(AggregateCall call, @Nullable ByteBuffer from) {
    Split.TokenRange wanted =
        call.clauses().listsPartitions() || call.plan().opaque().isPresent() ? null : bounds(call);
    NavigableMap<Long, Set<?>> owners =
        wanted == null ? null : call.backend().ring(call.plan().table().keyspace()).orElse(null);
    if (wanted == null || owners == null) {
      return Map.of(new Split.Whole(), Set.of());
    }
    if (from != null && from.getLong(from.position()) > wanted.after()) {
      long start = Math.min(from.getLong(from.position()), wanted.through()) - 1;
      wanted = new Split.TokenRange(start, wanted.through());
    }
    return cut(wanted, owners);
  }

  /** Cuts a range at the tokens where the owners' ranges end. The ring wraps after the last. */
  static Map<Split, Object> cut(Split.TokenRange range, NavigableMap<Long, ?> owners) {
    Map<Split, Object> splits = new LinkedHashMap<>();
    for (long after = range.after(); after < range.through(); ) {
      Map.Entry<Long, ?> next = owners.higherEntry(after);
      Object owner = (next != null ? next : owners.firstEntry()).getValue();
      // Neighbours with the same replicas need no cut between them.
      Map.Entry<Long, ?> beyond = next == null ? null : owners.higherEntry(next.getKey());
      while (next != null
          && (beyond != null ? beyond : owners.firstEntry()).getValue().equals(owner)) {
        next = beyond;
        beyond = next == null ? null : owners.higherEntry(next.getKey());
      }
      long through = next == null ? range.through() : Math.min(next.getKey(), range.through());
      splits.put(new Split.TokenRange(after, through), owner);
      after = through;
    }
    return splits;
  }

  /** The tokens that the statement asks for, or null if only the server can tell. */
  private static Split.@Nullable TokenRange bounds(AggregateCall call) {
    long after = Long.MIN_VALUE;
    long through = Long.MAX_VALUE;
    for (SelectClauses.Restriction restriction : call.clauses().where()) {
      if (!restriction.isOnToken()) {
        continue;
      }
      Term term = restriction.relation().right();
      ByteBuffer value =
          term instanceof Term.Marker || term instanceof Term.Constant
              ? Literals.encode(term, DataTypes.BIGINT, call.markers())
              : null;
      if (value == null || value.remaining() != Long.BYTES) {
        return null;
      }
      long token = value.getLong(value.position());
      if (token == Long.MIN_VALUE && restriction.isLowerBound()) {
        continue;
      } else if (token <= Long.MIN_VALUE + 1) {
        return null; // As an upper bound, the least token means the end of the ring.
      }
      if (!restriction.isUpperBound()) {
        after = Math.max(after, restriction.is(Operator.GREATER) ? token : token - 1);
      }
      if (!restriction.isLowerBound()) {
        through = Math.min(through, restriction.is(Operator.LESS) ? token - 1 : token);
      }
    }
    return after < through ? new Split.TokenRange(after, through) : null;
  }
}
