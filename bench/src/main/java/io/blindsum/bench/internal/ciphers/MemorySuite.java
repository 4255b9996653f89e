package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Estimate;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.Programs;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Runs each contender as a {@link MemoryProbe}, so that none sees another's memory. */
public final class MemorySuite extends AbstractSuite {
  private static final List<String> CONTENDERS =
      List.of(
          "javallier",
          "published-rache",
          "symmetria-direct",
          "paillier-direct",
          "ckks-direct",
          "ckks-rache",
          "ckks-incremental-rache",
          "ckks-asenc",
          "ckks-fsenc");

  public MemorySuite() {
    super(
        "memory",
        "What a process holds while it encrypts the COVID data",
        "contenders=" + String.join(",", CONTENDERS) + " values=341 rounds=5",
        "values=50 rounds=2");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.lines(
            "timeline",
            "Live heap and native memory while encrypting",
            "Per cent of the values encrypted",
            "MiB, with the JVM's own",
            "(?<series>.+)\\.(?<x>\\d+)\\.mebibytes"));
  }

  @Override
  public void run(Settings settings, Report report) throws IOException, InterruptedException {
    DataSet set =
        DataSet.real("covid19", settings, report).orElseGet(() -> DataSet.generated("random", 0));
    List<String> values =
        Arrays.stream(set.values())
            .limit(settings.positive("values"))
            .mapToObj(Long::toString)
            .toList();
    report.note(
        "%d of the %d values of %s. A figure is the heap after a full collection, and all that malloc has given out."
            .formatted(values.size(), set.values().length, set.name()));
    for (String contender : settings.choices("contenders", CONTENDERS)) {
      // The optimising compiler would take and return megabytes at unforeseeable times.
      List<String> command =
          Programs.java(
              MemoryProbe.class,
              "-Xmx512m",
              "-XX:+UseSerialGC",
              "-XX:MarkSweepDeadRatio=0",
              "-XX:TieredStopAtLevel=1");
      command.add(contender);
      command.addAll(values);
      double[][] bytes = new double[MemoryProbe.STEPS][settings.positive("rounds")];
      for (int round = 0; round < bytes[0].length; round++) {
        List<String> lines = Programs.output(new ProcessBuilder(command));
        for (int step = 0; step < bytes.length; step++) {
          bytes[step][round] = Double.parseDouble(lines.get(lines.size() - bytes.length + step));
        }
      }
      for (int step = 0; step < bytes.length; step++) {
        report.figure(
            contender + "." + 100 * (step + 1) / bytes.length + ".mebibytes",
            Estimate.mean(bytes[step]).times(0x1p-20));
      }
    }
  }
}
