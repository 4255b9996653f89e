package io.blindsum.bench.lattice;

import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.seal.internal.SealParameters;
import java.util.List;
import java.util.Locale;

/** Times the whole cells that the product stores: mask, lanes, digest and sealed copy. */
final class CellSpeed {
  private static final int RING = 256;
  private static final int WARM_UPS = 5;

  private CellSpeed() {}

  /** A burst empties a full ring. Sustained speed has no ring, so one thread does all the work. */
  static void againstSeal(int rounds, Report report) throws Exception {
    for (SealParameters.Type type : List.of(SealParameters.Type.CKKS, SealParameters.Type.BGV)) {
      String scheme = type.name().toLowerCase(Locale.ROOT);
      try (SealBaseline seal = new SealBaseline(type);
          TimedColumn burst = new TimedColumn(scheme, "direct", RING);
          TimedColumn sustained = new TimedColumn(scheme, "direct", 0)) {
        Race.Results micros =
            new Race(WARM_UPS, rounds)
                .measured("seal", () -> seal.microsToEncrypt(100))
                .measured("burst", () -> burst.microsToSeal(RING))
                .measured("sustained", () -> sustained.microsToSeal(200))
                .measured("open", () -> sustained.microsToOpen(100))
                .measured("decrypt_sum", () -> sustained.microsToDecryptSum(20))
                .run();
        for (String name : List.of("seal", "burst", "sustained", "open", "decrypt_sum")) {
          report.figure(scheme + "." + name + ".micros", micros.mean(name));
        }
        report.figure(scheme + ".burst.speedup", micros.ratio("seal", "burst"));
        report.figure(scheme + ".sustained.speedup", micros.ratio("seal", "sustained"));
        report.figure(scheme + ".cell.bytes", sustained.cellBytes());
      }
    }
  }

  static void ofEncoders(int rounds, Report report) throws Exception {
    for (String scheme : List.of("ckks", "bgv")) {
      for (String encoder : List.of("direct", "rache", "incremental-rache", "asenc", "fsenc")) {
        try (TimedColumn column = new TimedColumn(scheme, encoder, 0)) {
          Race race = new Race(WARM_UPS, rounds).measured(encoder, () -> column.microsToSeal(50));
          report.figure(scheme + "." + encoder + ".micros", race.run().mean(encoder));
        }
      }
    }
  }
}
