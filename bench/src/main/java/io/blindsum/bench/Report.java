package io.blindsum.bench;

import io.blindsum.core.BlindsumException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;

/** Where a suite puts its figures, one {@code name,value} line each. Thread-safe. */
public final class Report {
  private static final MathContext DIGITS = new MathContext(4);

  private final String suite;
  private final PrintWriter out;
  private final PrintWriter err;

  /** Makes a report whose figures' names begin with the suite's. */
  public Report(String suite, PrintWriter out, PrintWriter err) {
    this.suite = suite;
    this.out = out;
    this.err = err;
  }

  /** Reports a measure to four digits. The name ends in its unit, as in {@code seal.micros}. */
  public void figure(String name, double value) {
    if (!Double.isFinite(value)) {
      throw new BlindsumException("The figure " + name + " came out as " + value + ".");
    }
    print(name, BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString());
  }

  /** Reports an exact count. */
  public void figure(String name, long value) {
    print(name, Long.toString(value));
  }

  /** Says on standard error what is going on. */
  public void progress(String message) {
    err.println(suite + ": " + message);
  }

  private void print(String name, String value) {
    out.println(suite + "." + name + "," + value);
    out.flush();
  }
}
