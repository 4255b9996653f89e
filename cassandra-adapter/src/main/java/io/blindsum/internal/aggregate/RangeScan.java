package io.blindsum.internal.aggregate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks side by side and hands their groups on in order. Thread-safe.
 *
 * <p>The scan is a list of slots in the order of the rows. A slot holds a task or the groups that
 * one gave, and a task that finishes is replaced in place by its groups and its follow-up tasks.
 * However splits are halved or paged, the list therefore covers each row once. Tasks start only
 * while someone waits for groups, so a result that is dropped half-read causes no more work.
 */
final class RangeScan {
  static final int MOST_PER_NODE = 4;
  static final int MOST_RUNNING = 16;
  private static final int MOST_WAITING_GROUPS = 10_000;

  private static final class Segment {
    final Object owner;
    final List<Group> groups = new ArrayList<>();
    @Nullable SplitTask task;
    boolean running;

    Segment(Object owner, @Nullable SplitTask task) {
      this.owner = owner;
      this.task = task;
    }
  }

  private final Function<SplitTask, CompletionStage<SplitTask.Step>> reader;
  private final SplitSizer pace;
  private final List<Segment> slots = new ArrayList<>();
  private final Map<Object, Integer> runningByOwner = new HashMap<>();
  private int running;
  private @Nullable CompletableFuture<List<Group>> waiter;
  private @Nullable Throwable failure;

  /** The reader must neither block nor throw. */
  RangeScan(Function<SplitTask, CompletionStage<SplitTask.Step>> reader, SplitSizer pace) {
    this.reader = reader;
    this.pace = pace;
  }

  /** Adds a task behind the others. Tasks with one owner share that node's limit. */
  synchronized void add(SplitTask task, Object owner) {
    slots.add(new Segment(owner, task));
  }

  /** The next groups, or none at the end. The last of them may go on in the next call's first. */
  CompletionStage<List<Group>> next() {
    CompletableFuture<List<Group>> groups = new CompletableFuture<>();
    synchronized (this) {
      waiter = groups;
    }
    advance();
    return groups;
  }

  /** Starts nothing more, and fails whoever waits. */
  void fail(Throwable cause) {
    synchronized (this) {
      failure = failure == null ? cause : failure;
    }
    advance();
  }

  /** Decides under the lock and acts outside it, since completing a future runs others' code. */
  private void advance() {
    List<Runnable> actions = new ArrayList<>();
    synchronized (this) {
      CompletableFuture<List<Group>> waiting = waiter;
      Throwable cause = failure;
      if (waiting == null) {
        return;
      } else if (cause != null) {
        waiter = null;
        actions.add(() -> waiting.completeExceptionally(cause));
      } else if (slots.isEmpty() || slots.get(0).task == null) {
        waiter = null;
        List<Group> groups = slots.isEmpty() ? List.of() : slots.remove(0).groups;
        actions.add(() -> waiting.complete(groups));
      } else {
        start(actions);
      }
    }
    actions.forEach(Runnable::run);
  }

  private void start(List<Runnable> actions) {
    int waitingGroups = 0;
    boolean overlap = pace.isLarge();
    for (int i = 0; i < slots.size() && running < MOST_RUNNING; i++) {
      Segment slot = slots.get(i);
      waitingGroups += slot.groups.size();
      if (waitingGroups >= MOST_WAITING_GROUPS) {
        return;
      } else if (slot.task == null || slot.running) {
        continue;
      }
      SplitTask task = slot.task;
      int most = overlap || !(task.split() instanceof Split.TokenRange) ? MOST_PER_NODE : 1;
      if (runningByOwner.getOrDefault(slot.owner, 0) >= most) {
        continue;
      }
      if (task.page() == null && task.split() instanceof Split.TokenRange range) {
        List<SplitTask> pieces = task.over(pace.cut(range));
        task = pieces.get(0);
        if (pieces.size() > 1) {
          slots.add(i + 1, new Segment(slot.owner, pieces.get(1)));
        }
      }
      slot.running = true;
      running++;
      runningByOwner.merge(slot.owner, 1, Integer::sum);
      SplitTask started = task;
      actions.add(() -> reader.apply(started).whenComplete((step, e) -> finish(slot, step, e)));
    }
  }

  private void finish(Segment slot, SplitTask.@Nullable Step step, @Nullable Throwable error) {
    synchronized (this) {
      running--;
      runningByOwner.merge(slot.owner, -1, Integer::sum);
      if (step == null) {
        failure = failure == null ? error : failure;
      } else {
        int index = slots.indexOf(slot);
        slots.addAll(index + 1, step.rest().stream().map(t -> new Segment(slot.owner, t)).toList());
        slot.task = null;
        slot.groups.addAll(step.groups());
        joinWithNext(index);
        if (slot.groups.isEmpty()) {
          slots.remove(index);
        }
        joinWithNext(index - 1);
      }
    }
    advance();
  }

  /** Keeps memory constant while a slow task holds up finished ones behind it. */
  private void joinWithNext(int index) {
    if (index >= 0
        && index + 1 < slots.size()
        && slots.get(index).task == null
        && slots.get(index + 1).task == null) {
      Group.append(slots.get(index).groups, slots.remove(index + 1).groups);
    }
  }
}
