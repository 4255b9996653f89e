package io.blindsum.loader.internal.read;

import io.blindsum.loader.internal.value.Numeral;

/**
 * The numbers of one row, or the sums of several, under a decimal point and under a decimal comma.
 * They only serve to recognise totals, so doubles are exact enough. Not thread-safe.
 */
final class Amounts {
  /**
   * Rounding in a spreadsheet makes a total differ from its rows' sum, but by no more than this.
   */
  private static final double MOST_ROUNDING = 1e-3;

  private static final double DOUBLE_ERROR = 1e-12;

  /**
   * For each column, both readings. One that a number does not allow is NaN, and so are its sums.
   */
  private final double[] values;

  /** Half of the last digit of each value. */
  private final double[] rounding;

  private long rows;

  Amounts(int width) {
    values = new double[2 * width];
    rounding = new double[2 * width];
  }

  /** Becomes the numbers of a record, and returns how many it has. */
  int read(Fields record, Numeral number) {
    int count = 0;
    for (int at = 0; at < values.length; at += 2) {
      int from = record.trimmedStart(at / 2);
      int to = record.trimmedEnd(at / 2);
      boolean withPoint = number.read(record.chars(), from, to, '.');
      set(at, withPoint, number);
      boolean withComma =
          (withPoint && !number.isMarked()) || number.read(record.chars(), from, to, ',');
      set(at + 1, withComma, number);
      if (withPoint || withComma) {
        count++;
      } else {
        values[at] = 0;
        values[at + 1] = 0;
      }
    }
    rows = 1;
    return count;
  }

  private void set(int at, boolean read, Numeral number) {
    double unit = !read ? 0 : number.scale() == 0 ? 1 : Math.pow(10, -number.scale());
    values[at] =
        !read
            ? Double.NaN
            : number.isCompact() ? number.unscaled() * unit : number.toBigDecimal().doubleValue();
    rounding[at] = unit / 2;
  }

  /** Adds other amounts, or takes them away if {@code sign} is -1. */
  void add(Amounts other, int sign) {
    for (int at = 0; at < values.length; at++) {
      values[at] += sign * other.values[at];
    }
    rows += sign * other.rows;
  }

  Amounts copy() {
    Amounts copy = new Amounts(values.length / 2);
    copy.add(this, 1);
    System.arraycopy(rounding, 0, copy.rounding, 0, rounding.length);
    return copy;
  }

  long rows() {
    return rows;
  }

  /** The first column may hold ids, of which 3 is 1 + 2. So it counts only if no other can. */
  int firstTelling() {
    return nonZero(1) > 0 ? 1 : 0;
  }

  /** How many columns of this row, from the given one on, hold a number other than zero. */
  int nonZero(int firstColumn) {
    int count = 0;
    for (int at = 2 * firstColumn; at < values.length; at += 2) {
      count += Math.abs(values[at]) > 0 || Math.abs(values[at + 1]) > 0 ? 1 : 0;
    }
    return count;
  }

  /** How many of those numbers are the sum of the rows between two running sums. */
  int summing(int firstColumn, Amounts from, Amounts to) {
    int[] matches = new int[2];
    for (int at = 2 * firstColumn; at < values.length; at++) {
      double slack =
          Math.min(rounding[at] * (to.rows - from.rows), MOST_ROUNDING * Math.abs(values[at]));
      double difference = Math.abs(to.values[at] - from.values[at] - values[at]);
      if (values[at] != 0 && difference <= slack + DOUBLE_ERROR * Math.abs(to.values[at])) {
        matches[at % 2]++;
      }
    }
    return Math.max(matches[0], matches[1]);
  }
}
