package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Sampler;
import io.blindsum.core.encoder.insecure.InsecureFSEnc;
import io.blindsum.seal.LatticeCiphertext;
import io.blindsum.seal.LatticeParameters;
import io.blindsum.seal.internal.SealParameters;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * The paper's two comparisons, with its encoders as published over public-key CKKS. A burst leaves
 * the offline work out, as the paper does, and sustained speed counts it.
 */
record PublishedSpeed(BareScheme<LatticeCiphertext> ckks) {
  private static final long LARGEST = CellSpeed.VALUE_BOUND;
  private static final List<String> MODES = List.of("burst", "sustained");

  /** The size of the papers' COVID data, over which the cost of a cache is spread. */
  private static final int VALUES = 341;

  /** Each value pops 18 entries, three in ten of them from the ring of zeros. */
  private static final int FSENC_VALUES = 8;

  private static final int FSENC_RING = 80;

  static void run(int rounds, Report report) throws Exception {
    try (BareScheme<LatticeCiphertext> ckks = BareScheme.lattice(LatticeParameters.CKKS)) {
      PublishedSpeed speed = new PublishedSpeed(ckks);
      speed.asencAgainstRache(rounds, report);
      speed.fsencAgainstCkks(rounds, report);
    }
  }

  private void asencAgainstRache(int rounds, Report report) throws Exception {
    long[] values = Sampler.randomValues(VALUES, LARGEST);
    Race race = new Race(2, rounds);
    for (String encoder : List.of("rache", "asenc")) {
      race.measured(encoder + ".burst", new Sampler(ckks.published(encoder, LARGEST), values, 0));
      race.measured(encoder + ".sustained", () -> microsWithNewCache(encoder, values));
    }
    Race.Results micros = race.run();
    for (String name : micros.names()) {
      report.figure("published." + name + ".micros", micros.estimate(name));
    }
    for (String mode : MODES) {
      report.figure(
          "published.asenc-over-rache." + mode + ".speedup",
          micros.ratioEstimate("rache." + mode, "asenc." + mode));
    }
  }

  private double microsWithNewCache(String encoder, long[] values) throws Exception {
    long start = System.nanoTime();
    Callable<Double> turn = new Sampler(ckks.published(encoder, LARGEST), values, 0);
    double cacheMicros = (System.nanoTime() - start) / 1e3;
    return cacheMicros / values.length + turn.call();
  }

  private void fsencAgainstCkks(int rounds, Report report) throws Exception {
    long[] values = Sampler.randomValues(FSENC_VALUES, LARGEST);
    try (SealBaseline seal = new SealBaseline(SealParameters.forSums(SealParameters.Type.CKKS));
        InsecureFSEnc<LatticeCiphertext> stocked =
            new InsecureFSEnc<>(ckks.writer(), 10, FSENC_RING)) {
      stocked.fillRings();
      Race.Results micros =
          new Race(2, rounds)
              .measured("ckks.sustained", () -> seal.microsToEncrypt(50))
              .measured("fsenc.burst", () -> burstMicros(stocked, values))
              .measured("fsenc.sustained", new Sampler(ckks.published("fsenc", LARGEST), values, 0))
              .run();
      for (String name : micros.names()) {
        report.figure("published." + name + ".micros", micros.estimate(name));
      }
      for (String mode : MODES) {
        report.figure(
            "published.fsenc-over-ckks." + mode + ".speedup",
            micros.ratioEstimate("ckks.sustained", "fsenc." + mode));
      }
    }
  }

  /** Reads the caller's own clock, since ten refill daemons may crowd it off a small machine. */
  private double burstMicros(InsecureFSEnc<LatticeCiphertext> fsenc, long[] values) {
    Encrypter<LatticeCiphertext> encrypter = ckks.checked(fsenc);
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long start = clock.getCurrentThreadCpuTime();
    List<LatticeCiphertext> ciphertexts =
        Arrays.stream(values).mapToObj(encrypter::encrypt).toList();
    double micros = (clock.getCurrentThreadCpuTime() - start) / 1e3 / values.length;
    Encrypter.requireTotal(encrypter.total(ciphertexts), values);
    fsenc.fillRings();
    return micros;
  }
}
