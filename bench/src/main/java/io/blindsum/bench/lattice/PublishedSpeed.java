package io.blindsum.bench.lattice;

import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.encoder.insecure.InsecureASEnc;
import io.blindsum.core.encoder.insecure.InsecureEncryptor;
import io.blindsum.core.encoder.insecure.InsecureFSEnc;
import io.blindsum.core.encoder.insecure.InsecureRache;
import io.blindsum.seal.LatticeCiphertext;
import io.blindsum.seal.LatticeParameters;
import io.blindsum.seal.LatticeScheme;
import io.blindsum.seal.internal.SealParameters;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The papers' two comparisons, with their encoders as published over public-key CKKS. A burst
 * leaves the offline work out, as the papers do, and sustained speed counts it.
 */
final class PublishedSpeed {
  private static final int BITS = Long.SIZE - Long.numberOfLeadingZeros(TimedColumn.VALUE_BOUND);

  /** The size of the papers' COVID data, over which the cost of a cache is spread. */
  private static final int VALUES = 341;

  /** Each value pops 18 entries, three in ten of them from the ring of zeros. */
  private static final int FSENC_VALUES = 8;

  private static final int FSENC_RING = 80;

  private final LatticeScheme reader;
  private final LatticeScheme writer;
  private final SplittableRandom values = new SplittableRandom(1);

  private PublishedSpeed(LatticeScheme reader, LatticeScheme writer) {
    this.reader = reader;
    this.writer = writer;
  }

  static void run(int rounds, Report report) throws Exception {
    LatticeParameters ckks = LatticeParameters.CKKS;
    try (LatticeScheme reader = LatticeScheme.withSecretKey(ckks, SealBaseline.randomSeed());
        LatticeScheme writer = LatticeScheme.withPublicKey(ckks, reader.publicKey())) {
      PublishedSpeed speed = new PublishedSpeed(reader, writer);
      speed.asencAgainstRache(rounds, report);
      speed.fsencAgainstCkks(rounds, report);
    }
  }

  private void asencAgainstRache(int rounds, Report report) throws Exception {
    InsecureEncryptor<LatticeCiphertext> rache = newRache();
    InsecureEncryptor<LatticeCiphertext> asenc = newAsenc();
    Race.Results micros =
        new Race(2, rounds)
            .measured("rache.burst", () -> micros(() -> rache, VALUES))
            .measured("asenc.burst", () -> micros(() -> asenc, VALUES))
            .measured("rache.sustained", () -> micros(this::newRache, VALUES))
            .measured("asenc.sustained", () -> micros(this::newAsenc, VALUES))
            .run();
    for (String mode : List.of("burst", "sustained")) {
      report.figure("published.rache." + mode + ".micros", micros.mean("rache." + mode));
      report.figure("published.asenc." + mode + ".micros", micros.mean("asenc." + mode));
      report.figure(
          "published.asenc_over_rache." + mode + ".speedup",
          micros.ratio("rache." + mode, "asenc." + mode));
    }
    report.progress("the paper gives 2.3 to 3.3 for ASEnc over Rache");
  }

  private void fsencAgainstCkks(int rounds, Report report) throws Exception {
    try (SealBaseline seal = new SealBaseline(SealParameters.Type.CKKS);
        InsecureFSEnc<LatticeCiphertext> stocked = new InsecureFSEnc<>(writer, 10, FSENC_RING);
        InsecureFSEnc<LatticeCiphertext> bare = new InsecureFSEnc<>(writer, 10, 0)) {
      stocked.fillRings();
      Race.Results micros =
          new Race(2, rounds)
              .measured("ckks", () -> seal.microsToEncrypt(50))
              .measured("sustained", () -> micros(() -> bare, FSENC_VALUES))
              .measured("burst", () -> burstMicros(stocked))
              .run();
      report.figure("published.ckks.micros", micros.mean("ckks"));
      for (String mode : List.of("burst", "sustained")) {
        report.figure("published.fsenc." + mode + ".micros", micros.mean(mode));
        report.figure("published.fsenc_over_ckks." + mode + ".speedup", micros.ratio("ckks", mode));
      }
    }
    report.progress("the paper gives 1.8 to 5.6 for FSEnc over CKKS");
  }

  /** Reads the caller's own clock, since ten refill daemons may crowd it off a small machine. */
  private double burstMicros(InsecureFSEnc<LatticeCiphertext> fsenc) {
    LongSupplier clock = ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime;
    double micros = micros(() -> fsenc, FSENC_VALUES, clock);
    fsenc.fillRings();
    return micros;
  }

  private InsecureEncryptor<LatticeCiphertext> newRache() {
    return new InsecureRache<>(writer, 2, BITS);
  }

  private InsecureEncryptor<LatticeCiphertext> newAsenc() {
    return new InsecureASEnc<>(writer, 2, BITS);
  }

  private double micros(Supplier<InsecureEncryptor<LatticeCiphertext>> source, int count) {
    return micros(source, count, System::nanoTime);
  }

  /** Returns the microseconds a value, with whatever it takes to get the encryptor. */
  private double micros(
      Supplier<InsecureEncryptor<LatticeCiphertext>> source, int count, LongSupplier nanos) {
    long start = nanos.getAsLong();
    InsecureEncryptor<LatticeCiphertext> encryptor = source.get();
    for (int i = 1; i < count; i++) {
      encryptor.encrypt(nextValue());
    }
    BigInteger last = nextValue();
    LatticeCiphertext ciphertext = encryptor.encrypt(last);
    double micros = (nanos.getAsLong() - start) / 1e3 / count;
    if (!reader.decrypt(ciphertext).equals(last)) {
      throw new BlindsumException(encryptor.getClass().getSimpleName() + " gave a wrong value.");
    }
    return micros;
  }

  private BigInteger nextValue() {
    return BigInteger.valueOf(values.nextLong(TimedColumn.VALUE_BOUND));
  }
}
