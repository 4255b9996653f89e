package io.blindsum.internal.engine;

import io.blindsum.internal.plan.Split;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A split that is still to be read, from its start or from one of its pages.
 *
 * @param after the key of the last group already handed on; groups up to it are skipped
 * @param page null at the split's start
 */
record SplitTask(
    Split split,
    boolean onServer,
    int pageSize,
    @Nullable List<@Nullable ByteBuffer> after,
    @Nullable PagePosition page) {

  /**
   * Where the next page starts.
   *
   * @param open the group that the last page ended in. It is handed on only when it is whole, so a
   *     split that must start again has left no trace of it
   * @param rows how many the earlier pages had
   * @param nanos how long they took
   */
  record PagePosition(ByteBuffer state, @Nullable Group open, long rows, long nanos) {}

  /** The same work, started again in pieces. */
  List<SplitTask> over(List<Split> pieces) {
    return pieces.stream()
        .map(piece -> new SplitTask(piece, onServer, pageSize, after, null))
        .toList();
  }

  SplitTask onClient() {
    return new SplitTask(split, false, pageSize, after, null);
  }
}
