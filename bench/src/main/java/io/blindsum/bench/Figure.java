package io.blindsum.bench;

import io.blindsum.core.BlindsumException;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code figures.csv}.
 *
 * @param margin how far the 95% confidence interval reaches to either side, if there is one
 */
record Figure(
    String suite, String name, BigDecimal value, @Nullable BigDecimal margin, int samples) {
  static final String HEADER = "name,value,margin95,samples";

  /** Rounds the value to four digits, and the margin to two. */
  static Figure of(String suite, String name, Estimate estimate) {
    if (!Double.isFinite(estimate.value())) {
      throw new BlindsumException("The figure " + name + " came out as " + estimate.value() + ".");
    }
    BigDecimal margin = estimate.hasInterval() ? round(estimate.margin(), 2) : null;
    return new Figure(suite, name, round(estimate.value(), 4), margin, estimate.samples());
  }

  static Figure exact(String suite, String name, long count) {
    return new Figure(suite, name, BigDecimal.valueOf(count), null, 1);
  }

  /** Throws {@link IllegalArgumentException} unless {@link #toLine} could have made the line. */
  static Figure parse(String line) {
    String[] fields = line.split(",", -1);
    String[] names = fields[0].split("\\.", 2);
    if (fields.length != 4 || names.length != 2) {
      throw new IllegalArgumentException("Not a figure");
    }
    BigDecimal margin = fields[2].isEmpty() ? null : new BigDecimal(fields[2]);
    return new Figure(
        names[0], names[1], new BigDecimal(fields[1]), margin, Integer.parseInt(fields[3]));
  }

  String fullName() {
    return suite + "." + name;
  }

  String toLine() {
    String interval = margin == null ? "" : margin.toPlainString();
    return fullName() + "," + value.toPlainString() + "," + interval + "," + samples;
  }

  private static BigDecimal round(double number, int digits) {
    BigDecimal rounded = BigDecimal.valueOf(number).round(new MathContext(digits));
    return new BigDecimal(rounded.stripTrailingZeros().toPlainString());
  }
}
