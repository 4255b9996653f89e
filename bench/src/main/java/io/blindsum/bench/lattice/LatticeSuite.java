package io.blindsum.bench.lattice;

import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.Suite;
import io.blindsum.core.BlindsumException;
import java.util.Map;

/** Measures CKKS and BGV. It needs no node. */
public final class LatticeSuite implements Suite {
  @Override
  public String name() {
    return "lattice";
  }

  @Override
  public String description() {
    return "CKKS and BGV cells against SEAL's encryption, the papers' encoders, native memory";
  }

  @Override
  public Map<String, String> defaults() {
    return Map.of(
        "parts", "cells,encoders,published,memory",
        "rounds", "10",
        "operations", "100000");
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    int rounds = settings.integer("rounds");
    for (String part : settings.list("parts")) {
      report.progress(part);
      switch (part) {
        case "cells" -> CellSpeed.againstSeal(rounds, report);
        case "encoders" -> CellSpeed.ofEncoders(rounds, report);
        case "published" -> PublishedSpeed.run(rounds, report);
        case "memory" -> NativeMemory.run(settings.integer("operations"), report);
        default ->
            throw new BlindsumException(
                "parts must be among " + defaults().get("parts") + ", not '" + part + "'.");
      }
    }
  }
}
