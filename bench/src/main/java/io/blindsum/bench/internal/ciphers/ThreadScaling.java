package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Sampler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Compares 1, 2, 4 and so on threads, which share one column or cache. Not thread-safe. */
final class ThreadScaling implements AutoCloseable {
  static final long VALUE_BOUND = 1L << 32;

  private final List<Integer> counts = new ArrayList<>();
  private final ExecutorService pool;
  private final int rounds;
  private final Report report;

  ThreadScaling(int mostThreads, int rounds, Report report) {
    for (int count = 1; count < mostThreads; count *= 2) {
      counts.add(count);
    }
    counts.add(mostThreads);
    this.pool = Executors.newFixedThreadPool(mostThreads);
    this.rounds = rounds;
    this.report = report;
  }

  void run(String name, Encrypter<?> encrypter, int values) throws Exception {
    Race race = new Race(3, rounds);
    for (int threads : counts) {
      race.measured("strong." + threads, () -> seconds(encrypter, threads, values));
      race.measured("weak." + threads, () -> seconds(encrypter, threads, values * threads));
    }
    Race.Results seconds = race.run();
    for (int threads : counts) {
      String strong = "strong." + threads;
      String weak = "weak." + threads;
      report.figure(name + "." + strong + ".per-second", seconds.rate(values, strong));
      report.figure(name + "." + strong + ".speedup", seconds.ratioEstimate("strong.1", strong));
      report.figure(name + "." + weak + ".efficiency", seconds.ratioEstimate("weak.1", weak));
    }
  }

  private <C> double seconds(Encrypter<C> encrypter, int threads, int count) throws Exception {
    long[] values = Sampler.randomValues(count, VALUE_BOUND);
    List<Callable<List<C>>> shares = new ArrayList<>();
    for (long thread = 0; thread < threads; thread++) {
      int from = (int) (count * thread / threads);
      int to = (int) (count * (thread + 1) / threads);
      shares.add(() -> Arrays.stream(values, from, to).mapToObj(encrypter::encrypt).toList());
    }
    long start = System.nanoTime();
    List<Future<List<C>>> done = pool.invokeAll(shares);
    double seconds = (System.nanoTime() - start) / 1e9;
    List<C> ciphertexts = new ArrayList<>();
    for (Future<List<C>> share : done) {
      ciphertexts.addAll(share.get());
    }
    Encrypter.requireTotal(encrypter.total(ciphertexts), values);
    return seconds;
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
