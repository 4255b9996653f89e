package io.blindsum.bench.encryption;

import io.blindsum.bench.Jmh;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.Suite;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs {@link EncryptionBenchmarks} and {@link BurstBenchmark}, and reports times and ratios. */
public final class EncryptionSuite implements Suite {
  @Override
  public String name() {
    return "encryption";
  }

  @Override
  public String description() {
    return "Symmetria and Paillier cells on one thread, against bare AES-GCM and javallier";
  }

  @Override
  public Map<String, String> defaults() {
    return Map.of("iterations", "5", "iteration-millis", "1000");
  }

  @Override
  public void run(Settings settings, Report report) throws RunnerException {
    int iterations = settings.integer("iterations");
    TimeValue time = TimeValue.milliseconds(settings.integer("iteration-millis"));
    Map<String, Double> micros =
        new TreeMap<>(
            Jmh.run(
                EncryptionBenchmarks.class,
                options ->
                    options
                        .warmupTime(time)
                        .measurementTime(time)
                        .measurementIterations(iterations)));
    micros.putAll(Jmh.run(BurstBenchmark.class, options -> options));
    double javallier = Objects.requireNonNull(micros.get("javallier"));
    double aesGcm = Objects.requireNonNull(micros.get("aesGcm"));
    micros.forEach(
        (method, score) -> {
          String name = method.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
          report.figure(name + ".micros", score);
          if (name.startsWith("paillier")) {
            report.figure(name + ".speed-over-javallier", javallier / score);
          } else if (name.startsWith("symmetria")) {
            report.figure(name + ".time-over-aes-gcm", score / aesGcm);
          }
        });
    try (MeasuredColumn symmetria = new MeasuredColumn("symmetria", "direct", Map.of());
        MeasuredColumn paillier = new MeasuredColumn("paillier", "direct", Map.of())) {
      report.figure("symmetria.cell.bytes", symmetria.sealNext().remaining());
      report.figure("paillier.cell.bytes", paillier.sealNext().remaining());
      report.figure("paillier.table.bytes", paillier.tableBytes());
    }
  }
}
