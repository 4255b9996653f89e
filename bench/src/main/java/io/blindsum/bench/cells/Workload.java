package io.blindsum.bench.cells;

/** Something to do with each of many numbers, such as to encrypt or to insert it. */
@FunctionalInterface
public interface Workload {
  /** Returns the seconds that the work took. It checks the results afterwards, off the clock. */
  double seconds(long[] values) throws Exception;

  /** The most values to pass at a time, since their results are kept for the check. */
  default int batch() {
    return 256;
  }
}
