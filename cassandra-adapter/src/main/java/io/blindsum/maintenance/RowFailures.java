package io.blindsum.maintenance;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.rows.JobAbortedException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Counts the rows that a job cannot handle, and tells the listener of each. Thread-safe. */
final class RowFailures {
  private final MaintenanceListener listener;
  private final LongAdder rows = new LongAdder();

  RowFailures(MaintenanceListener listener) {
    this.listener = listener;
  }

  void add(String key, String reason) {
    rows.increment();
    listener.problem(key + ": " + reason);
  }

  /** Does the work for one row, and returns whether that went well. */
  boolean attempt(Supplier<String> key, Runnable work) {
    try {
      work.run();
      return true;
    } catch (JobAbortedException e) {
      throw e;
    } catch (BlindsumException e) {
      add(key.get(), String.valueOf(e.getMessage()));
      return false;
    }
  }

  long count() {
    return rows.sum();
  }
}
