package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Sampler;
import io.blindsum.bench.cells.Workload;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The premise of every encoder: that adding cached ciphertexts is cheaper than encrypting. */
public final class OperationsSuite extends AbstractSuite {
  /** The papers encrypt numbers below 2^15, and add the cached powers of two below that. */
  private static final int BITS = 15;

  private static final long[] VALUES = Sampler.randomValues(1 << BITS, 1 << BITS);
  private static final int WARM_UPS = 5;

  public OperationsSuite() {
    super(
        "operations",
        "Encryption against addition and multiplication by a constant, in each scheme",
        "schemes=" + String.join(",", CellMakers.SCHEMES) + " rounds=10 turn-millis=1000",
        "rounds=6 turn-millis=30");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.dots(
                "cost",
                "What an operation costs",
                "Microseconds",
                "(?<x>[a-z]+)\\.(?<series>[a-z]+)\\.micros")
            .labelled(
                Map.of("textbook", "textbook Paillier", "multiply", "multiply by a constant")));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    report.note(SampledRace.method(settings));
    for (String name : settings.choices("schemes", CellMakers.SCHEMES)) {
      try (BareScheme<?> scheme = BareScheme.named(name)) {
        race(name, operations(scheme), settings, report);
      }
      if (name.equals("paillier")) {
        Javallier textbook = new Javallier();
        Map<String, Workload> operations = new LinkedHashMap<>();
        operations.put("encrypt", textbook);
        operations.put(
            "add", adding(textbook, terms -> terms.stream().reduce(textbook::add).orElseThrow()));
        race("textbook", operations, settings, report);
      }
    }
  }

  private static void race(
      String scheme, Map<String, Workload> operations, Settings settings, Report report)
      throws Exception {
    Race.Results micros = SampledRace.run(operations, VALUES, WARM_UPS, settings).micros();
    for (String name : micros.names()) {
      report.figure(scheme + "." + name + ".micros", micros.estimate(name));
      if (!name.equals("encrypt")) {
        report.figure(
            scheme + "." + name + ".speed-over-encrypt", micros.ratioEstimate("encrypt", name));
      }
    }
  }

  private static <C> Map<String, Workload> operations(BareScheme<C> bare) {
    AdditiveScheme<C> scheme = bare.writer();
    C one = scheme.encrypt(BigInteger.ONE);
    Map<String, Workload> operations = new LinkedHashMap<>();
    operations.put("encrypt", bare.base());
    operations.put(
        "add",
        adding(
            bare.base(),
            terms -> {
              AdditiveScheme.Sum<C> sum = scheme.newSum();
              terms.forEach(sum::add);
              return sum.result();
            }));
    operations.put("multiply", bare.checked(factor -> scheme.multiply(one, factor)));
    return operations;
  }

  /** For each value, adds one cached power of two to a running sum. */
  private static <C> Workload adding(Encrypter<C> encrypter, Function<List<C>, C> addUp) {
    List<C> powers =
        IntStream.range(0, BITS).mapToObj(bit -> encrypter.encrypt(1L << bit)).toList();
    return values -> {
      List<C> terms =
          Arrays.stream(values).mapToObj(value -> powers.get((int) (value % BITS))).toList();
      long start = System.nanoTime();
      C sum = addUp.apply(terms);
      double seconds = (System.nanoTime() - start) / 1e9;
      long[] added = Arrays.stream(values).map(value -> 1L << (value % BITS)).toArray();
      Encrypter.requireTotal(encrypter.total(List.of(sum)), added);
      return seconds;
    };
  }
}
