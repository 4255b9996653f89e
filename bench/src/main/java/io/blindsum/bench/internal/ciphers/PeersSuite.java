package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import java.util.List;
import java.util.Map;

/** Reports a {@link PaillierRace} with every peer. */
public final class PeersSuite extends AbstractSuite {
  private static final List<String> LIBRARIES = List.of("heu", "phe");
  private static final List<String> OURS =
      List.of(
          PaillierRace.SHORT_EXPONENT,
          PaillierRace.DEFAULT,
          PaillierRace.PUBLIC_KEY,
          PaillierRace.BURST);

  public PeersSuite() {
    super(
        "peers",
        "Paillier cells on one thread, against SecretFlow HEU, python-paillier and javallier",
        "rounds=30 turn-millis=1000 python=" + String.join(",", LIBRARIES),
        "rounds=20 turn-millis=150");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.bars(
                "paillier",
                "Paillier at 3072 bits: sustained speed on one thread",
                "Encryptions a second, with 95% confidence intervals",
                "(?!burst)(?<x>.+)\\.per-second")
            .labelled(
                Map.of(
                    PaillierRace.SHORT_EXPONENT,
                    "Blindsum, short exponent (opt-in)",
                    PaillierRace.DEFAULT,
                    "Blindsum",
                    PaillierRace.PUBLIC_KEY,
                    "Blindsum, public key only",
                    "heu",
                    "SecretFlow HEU, ZPaillier",
                    "phe",
                    "python-paillier on gmpy2",
                    PaillierRace.JAVALLIER,
                    "javallier on GMP")));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    Race.Results micros = PaillierRace.run(settings.choices("python", LIBRARIES), settings, report);
    for (String name : micros.names()) {
      report.figure(name + ".micros", micros.estimate(name));
      report.figure(name + ".per-second", micros.rate(1e6, name));
    }
    for (String ours : OURS) {
      for (String peer : micros.names()) {
        if (!OURS.contains(peer)) {
          report.figure(ours + ".speed-over-" + peer, micros.ratioEstimate(peer, ours));
        }
      }
    }
    report.note(
        "Blindsum's times leave out the one-time building of its mask table, and its peers' their keys and tables.");
  }
}
