package io.blindsum.loader.internal.infer;

/**
 * The evidence in a column for two readings, such as day first and month first. Not thread-safe.
 */
final class TwoReadings {
  private long both;
  private long onlyFirst;
  private long onlySecond;
  private long neither;
  private long firstMisfitLine;
  private long firstDoubtLine;
  private long firstMixedLine;

  /** Counts a value: which readings take it, and whether they then give different results. */
  void add(boolean first, boolean second, boolean differ, long line) {
    if (first && second) {
      both++;
      firstDoubtLine = differ && firstDoubtLine == 0 ? line : firstDoubtLine;
    } else if (first) {
      onlyFirst++;
    } else if (second) {
      onlySecond++;
    } else if (neither++ == 0) {
      firstMisfitLine = line;
    }
    firstMixedLine = firstMixedLine == 0 && isMixed() ? line : firstMixedLine;
  }

  /** Whether neither reading takes so much that looking further would tell nothing. */
  boolean isHopeless() {
    return neither > 100 && neither > fits();
  }

  /** Whether each value is taken by one reading or the other. */
  boolean takesAll() {
    return neither == 0 && fits() > 0;
  }

  boolean takesMost() {
    return fits() > neither;
  }

  boolean provesFirst() {
    return onlyFirst > 0 && onlySecond == 0;
  }

  boolean provesSecond() {
    return onlySecond > 0 && onlyFirst == 0;
  }

  boolean isMixed() {
    return onlyFirst > 0 && onlySecond > 0;
  }

  /** Whether the choice changes some value, and no value makes the choice. */
  boolean isInDoubt() {
    return firstDoubtLine > 0 && onlyFirst == 0 && onlySecond == 0;
  }

  long misfits() {
    return neither;
  }

  long firstMisfitLine() {
    return firstMisfitLine;
  }

  long firstDoubtLine() {
    return firstDoubtLine;
  }

  long firstMixedLine() {
    return firstMixedLine;
  }

  private long fits() {
    return both + onlyFirst + onlySecond;
  }
}
