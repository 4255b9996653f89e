package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Workload;
import io.blindsum.core.encoder.insecure.InsecureIncrementalRache;
import io.blindsum.core.scheme.AdditiveScheme;
import io.blindsum.core.symmetria.SymmetriaCiphertext;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Incremental Rache as published, against the Symmetria under it. */
public final class IncrementalSuite extends AbstractSuite {
  private static final List<Integer> PIVOTS = List.of(2, 4, 8, 16, 32, 64);
  private static final int PARTS_AT_SCALE_ONE = 200_000;
  private static final int WARM_UPS = 5;
  private static final String BASE = "symmetria";

  public IncrementalSuite() {
    super(
        "incremental",
        "Incremental Rache against Symmetria: pivots, nuances on the fly, and sums by size",
        "rounds=10 turn-millis=500 summed-values=2000000",
        "rounds=6 turn-millis=15 summed-values=200000");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.lines(
                "pivots",
                "Incremental Rache over Symmetria, by pivots",
                "Pivots",
                "Speed over Symmetria (above 1 is faster)",
                "(?<series>.+)\\.(?<x>\\d+)-pivots\\.speedup")
            .labelled(
                Map.of(
                    "cached.p_size", "p_size",
                    "cached.random", "32-bit values",
                    "on-the-fly.p_size", "p_size, nuances on the fly",
                    "on-the-fly.random", "32-bit, nuances on the fly")),
        Plot.lines(
                "sums",
                "Adding up p_size in memory",
                "Values",
                "Milliseconds",
                "sum\\.(?<x>\\d+)\\.(?<series>.+)\\.millis")
            .labelled(Map.of(BASE, "Symmetria ciphertexts", "frequencies", "Rache's frequencies")));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    report.note(SampledRace.method(settings));
    int most = settings.positive("summed-values");
    try (BareScheme<SymmetriaCiphertext> scheme = BareScheme.symmetria()) {
      DataSet sizes = DataSet.generated("p_size", Math.min(most, PARTS_AT_SCALE_ONE));
      for (DataSet set : List.of(sizes, DataSet.generated("random", 0))) {
        sweepPivots(scheme, set, "cached", settings, report);
        sweepPivots(scheme, set, "on-the-fly", settings, report);
      }
      for (int count : IntStream.of(most / 100, most / 10, most).filter(n -> n > 0).toArray()) {
        long[] values = new long[count];
        Arrays.setAll(values, i -> sizes.values()[i % sizes.values().length]);
        sum(scheme, values, settings.positive("rounds"), report);
      }
    }
    report.note("Counting frequencies reads the plaintexts, so no server can sum in that way.");
  }

  private static <C> void sweepPivots(
      BareScheme<C> scheme, DataSet set, String nuances, Settings settings, Report report)
      throws Exception {
    Map<String, Workload> workloads = new LinkedHashMap<>();
    workloads.put(BASE, scheme.base());
    for (int pivots : PIVOTS) {
      Encrypter<C> rache = scheme.checked(scheme.incremental(pivots, nuances.equals("on-the-fly")));
      rache.encrypt(set.largest());
      workloads.put(pivots + "-pivots", rache);
    }
    Race.Results micros = SampledRace.run(workloads, set.values(), WARM_UPS, settings).micros();
    for (String name : micros.names()) {
      String prefix = nuances + "." + set.name() + "." + name;
      report.figure(prefix + ".micros", micros.estimate(name));
      if (!name.equals(BASE)) {
        report.figure(prefix + ".speedup", micros.ratioEstimate(BASE, name));
      }
    }
  }

  private static <C> void sum(BareScheme<C> scheme, long[] values, int rounds, Report report)
      throws Exception {
    List<BigInteger> plain = Arrays.stream(values).mapToObj(BigInteger::valueOf).toList();
    List<C> ciphertexts = plain.stream().map(scheme.writer()::encrypt).toList();
    InsecureIncrementalRache<C> rache = scheme.incremental(32, false);
    Supplier<C> oneByOne =
        () -> {
          AdditiveScheme.Sum<C> sum = scheme.writer().newSum();
          ciphertexts.forEach(sum::add);
          return sum.result();
        };
    Race.Results millis =
        new Race(WARM_UPS, rounds)
            .measured(BASE, () -> millisToSum(scheme, oneByOne, values))
            .measured(
                "frequencies", () -> millisToSum(scheme, () -> rache.encryptSum(plain), values))
            .run();
    String prefix = "sum." + values.length + ".";
    millis.names().forEach(name -> report.figure(prefix + name + ".millis", millis.estimate(name)));
    report.figure(prefix + "frequencies.speedup", millis.ratioEstimate(BASE, "frequencies"));
  }

  private static <C> double millisToSum(BareScheme<C> scheme, Supplier<C> addUp, long[] values) {
    long start = System.nanoTime();
    C sum = addUp.get();
    double millis = (System.nanoTime() - start) / 1e6;
    Encrypter.requireTotal(scheme.reader().decrypt(sum), values);
    return millis;
  }
}
