package io.blindsum.privatequery;

import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.MessageEncoder;
import java.time.Duration;

/**
 * How far a provider is with a query. No constant of the WHERE clause affects it. Immutable.
 *
 * @param queriesAhead the queries that must end before this one starts
 * @param percentDone the share of the estimated work that is done, from 0 to 99
 */
public record QueryProgress(QueryEstimate estimate, int queriesAhead, int percentDone) {
  byte[] toBytes() {
    return new MessageEncoder()
        .number(estimate.time().toNanos())
        .number(estimate.heapBytes())
        .number(estimate.nativeBytes())
        .integer(queriesAhead)
        .integer(percentDone)
        .finish();
  }

  static QueryProgress read(byte[] message) {
    MessageDecoder in = new MessageDecoder(message);
    QueryProgress progress =
        new QueryProgress(
            new QueryEstimate(Duration.ofNanos(in.number()), in.number(), in.number()),
            in.integer(Integer.MAX_VALUE),
            in.integer(99));
    in.finish();
    return progress;
  }
}
