package io.blindsum.bench;

import java.io.PrintWriter;
import java.util.function.Consumer;

/** Where a suite puts its figures and remarks. Each is passed on at once. Not thread-safe. */
public final class Report {
  private final String suite;
  private final Consumer<Figure> figures;
  private final Consumer<String> notes;
  private final PrintWriter err;

  Report(String suite, Consumer<Figure> figures, Consumer<String> notes, PrintWriter err) {
    this.suite = suite;
    this.figures = figures;
    this.notes = notes;
    this.err = err;
  }

  /** Reports a measure to four digits. The name ends in its unit, as in {@code seal.micros}. */
  public void figure(String name, Estimate estimate) {
    figures.accept(Figure.of(suite, name, estimate));
  }

  /** Reports a measure that was taken once. */
  public void figure(String name, double value) {
    figure(name, Estimate.mean(value));
  }

  /** Reports an exact count. */
  public void figure(String name, long value) {
    figures.accept(Figure.exact(suite, name, value));
  }

  /** Keeps what a reader of the figures must know, such as that they come from a sample. */
  public void note(String message) {
    progress(message);
    notes.accept(message);
  }

  /** Says on standard error what is going on. */
  public void progress(String message) {
    err.println(suite + ": " + message);
  }
}
