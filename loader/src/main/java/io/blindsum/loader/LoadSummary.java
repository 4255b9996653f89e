package io.blindsum.loader;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a load did. Immutable.
 *
 * @param written the rows that this run stored
 * @param resumed the rows that earlier runs of the same load had stored
 * @param repeatedKeys how many of the stored rows replaced an earlier row of the same load
 * @param retries how many requests were sent again
 * @param elapsed the time spent on writing
 * @param rejectsFiles where the rejected rows are
 */
public record LoadSummary(
    long written,
    long resumed,
    long rejected,
    long repeatedKeys,
    long retries,
    Duration elapsed,
    List<String> rejectsFiles) {

  public LoadSummary {
    rejectsFiles = List.copyOf(rejectsFiles);
  }

  /** Joins the summaries of two shares that ran side by side. */
  public LoadSummary plus(LoadSummary other) {
    return new LoadSummary(
        written + other.written,
        resumed + other.resumed,
        rejected + other.rejected,
        repeatedKeys + other.repeatedKeys,
        retries + other.retries,
        elapsed.compareTo(other.elapsed) >= 0 ? elapsed : other.elapsed,
        Stream.concat(rejectsFiles.stream(), other.rejectsFiles.stream()).toList());
  }

  /** The summary in a few lines, for people to read. */
  public String describe() {
    double seconds = Math.max(1, elapsed.toMillis()) / 1000.0;
    StringBuilder text =
        new StringBuilder(
            "Loaded %s in %.1f s (%,.0f rows/s)."
                .formatted(rows(written + resumed), seconds, written / seconds));
    if (resumed > 0) {
      text.append("\nOf those, an earlier run had stored %s.".formatted(rows(resumed)));
    }
    if (repeatedKeys > 0) {
      text.append("\nRepeated keys: %s replaced an earlier row.".formatted(rows(repeatedKeys)));
    }
    if (retries > 0) {
      text.append("\nRetried requests: %,d.".formatted(retries));
    }
    if (rejected > 0) {
      text.append(
          "\nRejected %s: see %s".formatted(rows(rejected), String.join(", ", rejectsFiles)));
    }
    return text.toString();
  }

  private static String rows(long count) {
    return count == 1 ? "1 row" : "%,d rows".formatted(count);
  }
}
