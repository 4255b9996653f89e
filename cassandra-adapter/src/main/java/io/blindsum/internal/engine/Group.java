package io.blindsum.internal.engine;

import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates of some adjacent rows with one key. Without GROUP BY every key is empty. */
final class Group {
  private static final int OBJECT_BYTES = 80;

  final List<@Nullable ByteBuffer> key;

  /** The token from which a scan finds this group again. */
  final @Nullable ByteBuffer restart;

  final Fold[] folds;
  private final Comparator<List<@Nullable ByteBuffer>> order;

  Group(
      List<@Nullable ByteBuffer> key,
      @Nullable ByteBuffer restart,
      Fold[] folds,
      Comparator<List<@Nullable ByteBuffer>> order) {
    this.restart = restart;
    this.key = key;
    this.folds = folds;
    this.order = order;
  }

  /** Equal keys may differ in their bytes, as the decimals 1.0 and 1.00 do. */
  boolean hasKey(List<@Nullable ByteBuffer> other) {
    return key.equals(other) || order.compare(key, other) == 0;
  }

  /** Puts later groups behind earlier ones, and joins the two parts of a group that a cut split. */
  static void append(List<Group> earlier, List<Group> later) {
    for (Group group : later) {
      Group last = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
      if (last != null && last.hasKey(group.key)) {
        for (int i = 0; i < last.folds.length; i++) {
          last.folds[i].merge(group.folds[i]);
        }
      } else {
        earlier.add(group);
      }
    }
  }

  /** About how much memory it takes. */
  long bytes() {
    long bytes = (long) OBJECT_BYTES * (1 + key.size() + folds.length) + ByteRow.bytesIn(key);
    for (Fold fold : folds) {
      bytes += fold.valueBytes();
    }
    return bytes;
  }

  ByteRow results() {
    return new ByteRow(
        Arrays.stream(folds).map(fold -> fold.result().bytes()).toArray(ByteBuffer[]::new));
  }
}
