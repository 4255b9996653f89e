package io.blindsum.internal.backend;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Reads token ranges side by side, and hands the results on in the order of the ranges. Aggregates
 * and maintenance both run on it. Thread-safe.
 *
 * <p>The scan is a list of segments in the order of the rows. A segment holds a task or the results
 * that one gave, and a task that finishes is replaced in place by its results and its follow-up
 * tasks. However ranges are halved or paged, the list therefore covers each row once. Tasks start
 * only while someone waits for results, so a result that is dropped half-read causes no more work.
 *
 * @param <T> a task: a range that is still to be read
 * @param <R> a result
 */
public final class RangeScan<T, R> {
  private static final long MOST_WAITING_BYTES = 8 << 20;

  /** What reading gave: results, and the tasks whose results come right after them. */
  public record Progress<T, R>(List<R> results, List<T> rest) {}

  /** The work of one kind of scan. No method may block or throw. */
  public interface RangeReader<T, R> {
    CompletionStage<Progress<T, R>> read(T task);

    /** The part of a task to start now, followed by what is left of it, if anything is. */
    default List<T> cut(T task) {
      return List.of(task);
    }

    /** How many tasks may run on this one's owner, itself included. */
    default int mostPerOwner(T task) {
      return Integer.MAX_VALUE;
    }

    /** About how much memory a result takes. */
    default long bytesOf(R result) {
      return 0;
    }

    /** Puts later results behind earlier ones. */
    default void append(List<R> earlier, List<R> later) {
      earlier.addAll(later);
    }
  }

  private final class Segment {
    final Object owner;
    final List<R> results = new ArrayList<>();
    long bytes;
    @Nullable T task;
    boolean running;

    Segment(Object owner, T task) {
      this.owner = owner;
      this.task = task;
    }
  }

  private final RangeReader<T, R> reader;
  private final int mostRunning;
  private final List<Segment> segments = new ArrayList<>();
  private final Map<Object, Integer> runningByOwner = new HashMap<>();
  private int running;
  private @Nullable CompletableFuture<List<R>> waiter;
  private @Nullable Throwable failure;

  public RangeScan(RangeReader<T, R> reader, int mostRunning) {
    this.reader = reader;
    this.mostRunning = mostRunning;
  }

  /** Adds a task behind the others. The owner stands for the replicas that hold its range. */
  public synchronized void add(T task, Object owner) {
    segments.add(new Segment(owner, task));
  }

  /** The next results, or none at the end. */
  public CompletableFuture<List<R>> next() {
    CompletableFuture<List<R>> results = new CompletableFuture<>();
    synchronized (this) {
      waiter = results;
    }
    advance();
    return results;
  }

  /** Starts nothing more, and fails whoever waits. */
  public void fail(Throwable cause) {
    synchronized (this) {
      failure = failure == null ? cause : failure;
    }
    advance();
  }

  /** Decides under the lock and acts outside it, since completing a future runs others' code. */
  private void advance() {
    List<Runnable> actions = new ArrayList<>();
    synchronized (this) {
      CompletableFuture<List<R>> waiting = waiter;
      Throwable cause = failure;
      if (waiting == null) {
        return;
      } else if (cause != null) {
        waiter = null;
        actions.add(() -> waiting.completeExceptionally(cause));
      } else if (segments.isEmpty() || segments.get(0).task == null) {
        waiter = null;
        List<R> results = segments.isEmpty() ? List.of() : segments.remove(0).results;
        actions.add(() -> waiting.complete(results));
      } else {
        start(actions);
      }
    }
    actions.forEach(Runnable::run);
  }

  private void start(List<Runnable> actions) {
    long waitingBytes = 0;
    for (int i = 0; i < segments.size() && running < mostRunning; i++) {
      Segment segment = segments.get(i);
      waitingBytes += segment.bytes;
      T task = segment.task;
      if (waitingBytes >= MOST_WAITING_BYTES) {
        return;
      } else if (task == null
          || segment.running
          || runningByOwner.getOrDefault(segment.owner, 0) >= reader.mostPerOwner(task)) {
        continue;
      }
      List<T> pieces = reader.cut(task);
      if (pieces.size() > 1) {
        segments.add(i + 1, new Segment(segment.owner, pieces.get(1)));
      }
      segment.running = true;
      running++;
      runningByOwner.merge(segment.owner, 1, Integer::sum);
      actions.add(
          () ->
              reader
                  .read(pieces.get(0))
                  .whenComplete((progress, e) -> finish(segment, progress, e)));
    }
  }

  private void finish(
      Segment segment, @Nullable Progress<T, R> progress, @Nullable Throwable error) {
    synchronized (this) {
      running--;
      runningByOwner.merge(segment.owner, -1, Integer::sum);
      if (progress == null) {
        failure = failure == null ? error : failure;
      } else {
        int index = segments.indexOf(segment);
        segments.addAll(
            index + 1, progress.rest().stream().map(t -> new Segment(segment.owner, t)).toList());
        segment.task = null;
        segment.results.addAll(progress.results());
        segment.bytes = progress.results().stream().mapToLong(reader::bytesOf).sum();
        joinWithNext(index);
        if (segment.results.isEmpty()) {
          segments.remove(index);
        }
        joinWithNext(index - 1);
      }
    }
    advance();
  }

  /** Keeps memory constant while a slow task holds up finished ones behind it. */
  private void joinWithNext(int index) {
    if (index >= 0
        && index + 1 < segments.size()
        && segments.get(index).task == null
        && segments.get(index + 1).task == null) {
      Segment earlier = segments.get(index);
      Segment later = segments.remove(index + 1);
      int count = earlier.results.size() + later.results.size();
      reader.append(earlier.results, later.results);
      // Where two results became one, the later segment's first is gone.
      earlier.bytes +=
          later.bytes - (earlier.results.size() < count ? reader.bytesOf(later.results.get(0)) : 0);
    }
  }
}
