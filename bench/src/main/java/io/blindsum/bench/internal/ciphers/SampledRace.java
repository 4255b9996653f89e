package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Race;
import io.blindsum.bench.Settings;
import io.blindsum.bench.cells.Sampler;
import io.blindsum.bench.cells.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A race of workloads over the same values, under the settings {@code rounds} and {@code
 * turn-millis}.
 *
 * @param micros the microseconds a value
 * @param fewestValues how many values the slowest contender got through, warm-up included
 */
record SampledRace(Race.Results micros, long fewestValues) {
  static SampledRace run(
      Map<String, Workload> workloads, long[] values, int warmUps, Settings settings)
      throws Exception {
    Race race = new Race(warmUps, settings.positive("rounds"));
    List<Sampler> samplers = new ArrayList<>();
    workloads.forEach(
        (name, workload) -> {
          Sampler sampler = new Sampler(workload, values, settings.integer("turn-millis"));
          samplers.add(sampler);
          race.measured(name, sampler);
        });
    Race.Results micros = race.run();
    return new SampledRace(micros, samplers.stream().mapToLong(Sampler::timed).min().orElseThrow());
  }

  /** Says how the values were sampled. */
  static String method(Settings settings) {
    return settings.integer("turn-millis") <= 0
        ? "Every turn takes every value."
        : "Sampled: a turn takes shuffled values for %d ms, and figures are per value. --set turn-millis=0 takes every value in every turn."
            .formatted(settings.integer("turn-millis"));
  }
}
