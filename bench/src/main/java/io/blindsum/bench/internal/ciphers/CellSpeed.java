package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Sampler;
import io.blindsum.seal.internal.SealParameters;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;

/** Times the whole cells that the product stores: mask, lanes, digest and sealed copy. */
public final class CellSpeed {
  /** Values have up to nine digits, like the papers' trade volumes. */
  static final long VALUE_BOUND = 1_000_000_000;

  private static final int RING = 256;
  private static final int WARM_UPS = 5;
  private static final long VALUE = 7;

  private CellSpeed() {}

  /**
   * Returns microseconds a value for {@code seal}, {@code burst}, {@code sustained}, {@code
   * sustained-public-key}, {@code open} and {@code decrypt-sum}.
   */
  public static Race.Results race(String scheme, int rounds) throws Exception {
    long[] values = Sampler.randomValues(100, VALUE_BOUND);
    try (SealBaseline seal =
            new SealBaseline(
                SealParameters.forCompactSums(
                    SealParameters.Type.valueOf(scheme.toUpperCase(Locale.ROOT))));
        CellMakers columns = new CellMakers()) {
      CellMaker column = columns.sustained(scheme, "direct");
      ByteBuffer cell = column.encrypt(VALUE);
      return new Race(WARM_UPS, rounds)
          .measured("seal", () -> seal.microsToEncrypt(values.length))
          .measured("burst", columns.burst(scheme, RING))
          .measured("sustained", new Sampler(column, values, 0))
          .measured(
              "sustained-public-key", new Sampler(columns.sustainedAsWriter(scheme), values, 0))
          .measured("open", () -> microsToRead(100, () -> column.open(cell)))
          .measured(
              "decrypt-sum",
              () -> microsToRead(20, () -> column.foldAndDecrypt(List.of(cell)).longValue()))
          .run();
    }
  }

  static void run(int rounds, Report report) throws Exception {
    for (String scheme : List.of("ckks", "bgv")) {
      Race.Results micros = race(scheme, rounds);
      for (String name : micros.names()) {
        report.figure(scheme + "." + name + ".micros", micros.estimate(name));
      }
      for (String name : List.of("burst", "sustained", "sustained-public-key")) {
        report.figure(scheme + "." + name + ".speedup", micros.ratioEstimate("seal", name));
      }
    }
  }

  private static double microsToRead(int times, LongSupplier read) {
    long total = 0;
    long start = System.nanoTime();
    for (int i = 0; i < times; i++) {
      total += read.getAsLong();
    }
    double micros = (System.nanoTime() - start) / 1e3 / times;
    Encrypter.requireTotal(BigInteger.valueOf(total), new long[] {VALUE * times});
    return micros;
  }
}
