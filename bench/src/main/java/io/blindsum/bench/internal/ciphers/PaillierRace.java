package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.cells.Sampler;
import io.blindsum.bench.cells.Workload;
import io.blindsum.core.paillier.Paillier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Paillier at 3072 bits on one thread: Blindsum's whole cells against its peers' ciphertexts. */
public final class PaillierRace {
  public static final String SHORT_EXPONENT = "short-exponent";
  public static final String DEFAULT = "default";
  public static final String PUBLIC_KEY = "public-key";
  public static final String BURST = "burst";
  public static final String JAVALLIER = "javallier";

  private static final int DEFAULT_RING = 512;
  private static final int WARM_UPS = 10;

  private PaillierRace() {}

  /**
   * Returns microseconds a value. It reads the settings {@code rounds} and {@code turn-millis}.
   *
   * @param libraries among {@code heu} and {@code phe}. One that cannot be installed is left out,
   *     with a note.
   */
  public static Race.Results run(List<String> libraries, Settings settings, Report report)
      throws Exception {
    report.note("Paillier masks are made by the " + Paillier.kernel() + " kernel.");
    Race race = new Race(WARM_UPS, settings.positive("rounds"));
    int turnMillis = settings.positive("turn-millis");
    List<PythonPeer> children = new ArrayList<>();
    try (CellMakers columns = new CellMakers()) {
      Map<String, Workload> sustained = new LinkedHashMap<>();
      sustained.put(
          SHORT_EXPONENT,
          columns.sustained("paillier", "direct", Map.of("short-exponent", "true")));
      sustained.put(DEFAULT, columns.sustained("paillier", "direct"));
      sustained.put(PUBLIC_KEY, columns.sustainedAsWriter("paillier"));
      for (String library : libraries) {
        try {
          PythonPeer child = new PythonPeer(library, settings.equipment().python(library));
          children.add(child);
          sustained.put(library, child);
        } catch (IOException e) {
          report.note(library + " is left out, since it cannot be installed: " + e.getMessage());
        }
      }
      sustained.put(JAVALLIER, new Javallier());
      long[] values = Sampler.randomValues(1024, 1L << 32);
      sustained.forEach(
          (name, workload) -> race.measured(name, new Sampler(workload, values, turnMillis)));
      return race.measured(BURST, columns.burst("paillier", DEFAULT_RING)).run();
    } finally {
      children.forEach(PythonPeer::close);
    }
  }
}
