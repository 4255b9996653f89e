package io.blindsum.internal.engine;

import io.blindsum.internal.backend.RangeScan;
import io.blindsum.internal.plan.Split;
import java.util.List;

/** How an aggregate's scan cuts its ranges, and how many it reads at once. Thread-safe. */
abstract class SplitPacing implements RangeScan.RangeReader<SplitTask, Group> {
  static final int MOST_PER_NODE = 4;
  static final int MOST_RUNNING = 16;

  final SplitSizer sizer;

  SplitPacing(SplitSizer sizer) {
    this.sizer = sizer;
  }

  @Override
  public List<SplitTask> cut(SplitTask task) {
    return task.page() == null && task.split() instanceof Split.TokenRange range
        ? task.over(sizer.cut(range))
        : List.of(task);
  }

  @Override
  public int mostPerOwner(SplitTask task) {
    return sizer.isLarge() || !(task.split() instanceof Split.TokenRange) ? MOST_PER_NODE : 1;
  }

  @Override
  public void append(List<Group> earlier, List<Group> later) {
    Group.append(earlier, later);
  }
}
