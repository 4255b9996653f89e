package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Plot;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import java.util.List;
import java.util.Map;

/** Measures CKKS and BGV. It needs no node. */
public final class LatticeSuite extends AbstractSuite {
  private static final List<String> PARTS = List.of("cells", "published", "memory");

  public LatticeSuite() {
    super(
        "lattice",
        "CKKS and BGV cells against SEAL's encryption, ASEnc and FSEnc as published, leaks",
        "parts=" + String.join(",", PARTS) + " rounds=30 operations=100000",
        "rounds=10 operations=4000");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.bars(
                "ckks",
                "Writing a CKKS value on one thread",
                "Microseconds a value",
                "ckks\\.(?<x>seal|burst|sustained.*)\\.micros")
            .labelled(
                Map.of(
                    "seal", "SEAL's public-key encryption",
                    "burst", "Blindsum, burst",
                    "sustained", "Blindsum, sustained",
                    "sustained-public-key", "Blindsum, sustained, public key only")),
        Plot.dots(
            "published",
            "The encoders as published, over CKKS",
            "Microseconds a value",
            "published\\.(?<x>[a-z]+)\\.(?<series>[a-z]+)\\.micros"));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    int rounds = settings.positive("rounds");
    List<String> parts = settings.choices("parts", PARTS);
    if (parts.contains("cells")) {
      CellSpeed.run(rounds, report);
    }
    if (parts.contains("published")) {
      PublishedSpeed.run(rounds, report);
    }
    if (parts.contains("memory")) {
      NativeMemory.run(settings.positive("operations"), report);
    }
  }
}
