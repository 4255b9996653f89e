package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Estimate;
import io.blindsum.bench.Jmh;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs {@link EncryptionBenchmarks}, and reports times and ratios. */
public final class EncryptionSuite extends AbstractSuite {
  public EncryptionSuite() {
    super(
        "encryption",
        "Symmetria cells on one thread, against bare AES-GCM",
        "iterations=20 iteration-millis=1000",
        "iterations=5 iteration-millis=350");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.bars(
                "symmetria",
                "Symmetria against AES-GCM",
                "Microseconds a value",
                "(?<x>.+)\\.micros")
            .labelled(
                Map.of(
                    "aes-gcm", "AES-GCM seal, counter nonce",
                    "aes-gcm-random-nonce", "AES-GCM seal, random nonce",
                    "symmetria-seal", "Blindsum, seal a cell",
                    "symmetria-open", "Blindsum, open a cell")));
  }

  @Override
  public void run(Settings settings, Report report) throws RunnerException {
    int iterations = settings.positive("iterations");
    TimeValue time = TimeValue.milliseconds(settings.positive("iteration-millis"));
    Map<String, Estimate> micros =
        Jmh.run(
            EncryptionBenchmarks.class,
            options ->
                options.warmupTime(time).measurementTime(time).measurementIterations(iterations));
    double aesGcm = Objects.requireNonNull(micros.get("aesGcm")).value();
    micros.forEach(
        (method, score) -> {
          String name = method.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
          report.figure(name + ".micros", score);
          if (name.startsWith("symmetria")) {
            report.figure(name + ".time-over-aes-gcm", score.value() / aesGcm);
          }
        });
  }
}
