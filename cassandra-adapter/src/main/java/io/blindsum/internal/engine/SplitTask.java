package io.blindsum.internal.engine;

import io.blindsum.internal.plan.Side;
import io.blindsum.internal.plan.Split;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A split that is still to be read, from its start or from one of its pages.
 *
 * @param side {@link Side#EITHER} until one is chosen
 * @param chosen whether the other side would do as well
 * @param after the key of the last group already handed on; groups up to it are skipped
 * @param page null at the split's start
 */
record SplitTask(
    Split split,
    Side side,
    boolean chosen,
    int pageSize,
    @Nullable List<@Nullable ByteBuffer> after,
    @Nullable PagePosition page) {
  /**
   * Where the next page starts.
   *
   * @param open the group that the last page ended in. It is handed on only when it is whole, so a
   *     split that must start again has left no trace of it
   * @param rows how many the earlier pages had
   * @param nanos how long they took, less their round trips
   */
  record PagePosition(ByteBuffer state, @Nullable Group open, long rows, long nanos) {}

  SplitTask(Split split, Side side, int pageSize, @Nullable List<@Nullable ByteBuffer> after) {
    this(split, side, false, pageSize, after, null);
  }

  boolean onServer() {
    return side == Side.SERVER;
  }

  /** The same work, started again in pieces. */
  List<SplitTask> over(List<Split> pieces) {
    return pieces.stream()
        .map(piece -> new SplitTask(piece, chosen ? Side.EITHER : side, pageSize, after))
        .toList();
  }

  /** The same work, started again on a side that was chosen for it. */
  SplitTask chosenFor(Side choice) {
    return new SplitTask(split, choice, true, pageSize, after, null);
  }

  /** The same work, started again on the client for good. */
  SplitTask onClient() {
    return new SplitTask(split, Side.CLIENT, pageSize, after);
  }

  SplitTask withPageSize(int rows) {
    return new SplitTask(split, side, chosen, rows, after, page);
  }

  SplitTask from(PagePosition position, @Nullable List<@Nullable ByteBuffer> lastKey) {
    return new SplitTask(split, side, chosen, pageSize, lastKey, position);
  }
}
