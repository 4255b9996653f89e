package io.blindsum.internal.engine;

import io.blindsum.internal.backend.RangeScan;
import io.blindsum.internal.plan.Side;
import io.blindsum.internal.plan.Split;
import java.util.ArrayList;
import java.util.List;

/**
 * Which side an aggregate's scan gives each range, how it cuts them, and how many it reads at once.
 * Thread-safe.
 */
abstract class SplitPacing implements RangeScan.RangeReader<SplitTask, Group> {
  static final int MOST_PER_NODE = 4;
  static final int MOST_RUNNING = 16;

  /** With fewer, what the server spends on a request would hide what it spends on a row. */
  private static final int LEAST_SERVER_ROWS = 2000;

  final SideChooser chooser = new SideChooser();
  private final SplitSizer onServer;
  private final SplitSizer onClient;

  /** Takes a request's time-out, or zero. */
  SplitPacing(long timeoutNanos) {
    this.onServer = new SplitSizer(timeoutNanos, LEAST_SERVER_ROWS);
    this.onClient = new SplitSizer(timeoutNanos, 0);
  }

  SplitSizer sizer(Side side) {
    return side == Side.SERVER ? onServer : onClient;
  }

  @Override
  public List<SplitTask> cut(SplitTask given) {
    boolean restartsTooLate =
        given.chosen() && given.onServer() && given.page() == null && !chooser.mayUseServer();
    SplitTask task = restartsTooLate ? given.chosenFor(Side.CLIENT) : given;
    Side side = task.side() == Side.EITHER ? chooser.choose() : task.side();
    List<SplitTask> pieces =
        new ArrayList<>(
            task.page() == null && task.split() instanceof Split.TokenRange range && !task.chosen()
                ? task.over(sizer(side).cut(range))
                : List.of(task));
    if (task.side() == Side.EITHER) {
      pieces.set(0, pieces.get(0).chosenFor(side));
    }
    chooser.started(side);
    return pieces;
  }

  @Override
  public int mostPerOwner(SplitTask task) {
    return onServer.isLarge() || onClient.isLarge() || !(task.split() instanceof Split.TokenRange)
        ? MOST_PER_NODE
        : 1;
  }

  @Override
  public void append(List<Group> earlier, List<Group> later) {
    Group.append(earlier, later);
  }

  @Override
  public long bytesOf(Group group) {
    return group.bytes();
  }
}
