package io.blindsum.privatequery.internal.plan;

/** Whole-number arithmetic for layouts. */
final class Sizes {
  private Sizes() {}

  /** Returns how many parts of the given size it takes to cover a total. */
  public static int parts(long total, int size) {
    return (int) Math.min(Integer.MAX_VALUE, (total + size - 1) / size);
  }

  /** Returns the least exponent whose power of two is at least {@code count}. */
  public static int log2(long count) {
    return count <= 1 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(count - 1);
  }
}
