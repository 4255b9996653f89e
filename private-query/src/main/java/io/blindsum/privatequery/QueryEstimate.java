package io.blindsum.privatequery;

import java.time.Duration;
import java.util.Locale;

/**
 * What a provider expects a query to cost it. It follows from the table's metadata, the query's
 * shape and the provider's speed, so no constant of the WHERE clause changes it. Immutable.
 *
 * @param time from the start of the work, on a machine that has nothing else to do. It includes
 *     preparing the table, which a provider skips if it has done so for an earlier query
 * @param heapBytes the most Java heap that is in use at once, without garbage
 * @param nativeBytes the native memory, without the evaluation keys
 */
public record QueryEstimate(Duration time, long heapBytes, long nativeBytes) {
  /** Heap and native memory together, to which the provider's limit applies. */
  public long memoryBytes() {
    return heapBytes + nativeBytes;
  }

  /** Returns text for people, such as "95 s and 320 MB". */
  @Override
  public String toString() {
    return describe(time) + " and " + describe(memoryBytes());
  }

  static String describe(Duration time) {
    double seconds = time.toSeconds() + time.toNanosPart() / 1e9;
    return String.format(Locale.ROOT, seconds < 10 ? "%.2f s" : "%,.0f s", seconds);
  }

  static String describe(long bytes) {
    return String.format(Locale.ROOT, "%,.0f MB", Math.ceil(bytes / (double) (1 << 20)));
  }
}
