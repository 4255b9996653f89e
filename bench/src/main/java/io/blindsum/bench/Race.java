package io.blindsum.bench;

import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * Runs contenders in turns, so that a machine's drift falls on all alike. Each round has another go
 * first. Not thread-safe.
 */
public final class Race {
  /** One turn of a contender. */
  @FunctionalInterface
  public interface Turn {
    void run() throws Exception;
  }

  private final int warmUps;
  private final int rounds;
  private final Map<String, Callable<Double>> contenders = new LinkedHashMap<>();

  /** Plans some rounds that do not count, followed by at least one that does. */
  public Race(int warmUps, int rounds) {
    if (warmUps < 0 || rounds < 1) {
      throw new BlindsumException("A race needs 1 or more rounds and 0 or more warm-ups.");
    }
    this.warmUps = warmUps;
    this.rounds = rounds;
  }

  /** Adds a contender whose measure is the seconds that a turn takes. */
  public Race timed(String name, Turn turn) {
    return measured(name, () -> seconds(turn));
  }

  /** Adds a contender that returns its own measure, such as to leave its set-up out. */
  public Race measured(String name, Callable<Double> turn) {
    if (contenders.putIfAbsent(name, turn) != null) {
      throw new IllegalArgumentException("Two contenders are called " + name);
    }
    return this;
  }

  /** Runs a turn and returns the seconds that it took. */
  public static double seconds(Turn turn) throws Exception {
    long start = System.nanoTime();
    turn.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Runs all the rounds. */
  public Results run() throws Exception {
    Results results = new Results(contenders.keySet());
    List<Map.Entry<String, Callable<Double>>> order = new ArrayList<>(contenders.entrySet());
    for (int round = -warmUps; round < rounds; round++) {
      for (Map.Entry<String, Callable<Double>> contender : order) {
        double measure = contender.getValue().call();
        if (round >= 0) {
          results.add(contender.getKey(), measure);
        }
      }
      Collections.rotate(order, -1);
    }
    return results;
  }

  /** The measures of the rounds that counted. */
  public static final class Results {
    private final Map<String, DescriptiveStatistics> measures = new LinkedHashMap<>();

    private Results(Set<String> names) {
      names.forEach(name -> measures.put(name, new DescriptiveStatistics()));
    }

    /** A contender's mean measure. */
    public double mean(String name) {
      return of(name).getMean();
    }

    /** The sample standard deviation of a contender's measures, or 0 after one round. */
    public double deviation(String name) {
      return of(name).getStandardDeviation();
    }

    /** The first mean over the second: for times, how many times as fast the second one is. */
    public double ratio(String numerator, String denominator) {
      return mean(numerator) / mean(denominator);
    }

    /** The contenders, in the order in which they were added. */
    public Set<String> names() {
      return Collections.unmodifiableSet(measures.keySet());
    }

    /** {@link #mean} with its confidence interval. */
    public Estimate estimate(String name) {
      return Estimate.mean(of(name).getValues());
    }

    /** {@link #ratio} with its confidence interval. */
    public Estimate ratioEstimate(String numerator, String denominator) {
      return Estimate.ratio(of(numerator).getValues(), of(denominator).getValues());
    }

    /** The work of one turn over the mean measure: for times, how much is done in a second. */
    public Estimate rate(double work, String name) {
      return estimate(name).inverse().times(work);
    }

    private void add(String name, double measure) {
      of(name).addValue(measure);
    }

    private DescriptiveStatistics of(String name) {
      DescriptiveStatistics statistics = measures.get(name);
      if (statistics == null) {
        throw new IllegalArgumentException("No contender is called " + name);
      }
      return statistics;
    }
  }
}
