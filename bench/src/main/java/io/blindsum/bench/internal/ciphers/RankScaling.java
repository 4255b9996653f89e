package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Estimate;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.Programs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** Runs {@code blindsum mpi bench}, which checks its own sums. Each job is one sample. */
final class RankScaling {
  private static final String PREFIX = "sums.";

  /** A job starts with a cold JVM, so it gets more values than a thread. */
  private static final int VALUES_FACTOR = 8;

  private RankScaling() {}

  static void run(Settings settings, Report report) throws IOException, InterruptedException {
    String launcher = System.getProperty("blindsum.launcher");
    String obstacle = obstacle(launcher == null ? "" : launcher, report);
    if (!obstacle.isEmpty()) {
      report.note("Rank scaling was not measured: " + obstacle);
      return;
    }
    Map<String, DescriptiveStatistics> figures = new LinkedHashMap<>();
    for (int job = 0; job < settings.positive("jobs"); job++) {
      List<String> lines =
          mpi(
              String.valueOf(launcher),
              "--ranks=" + settings.positive("ranks"),
              "bench",
              "--values=" + VALUES_FACTOR * settings.positive("values"),
              "--rounds=2");
      for (String line : lines) {
        if (line.startsWith(PREFIX)) {
          String[] fields = line.substring(PREFIX.length()).split(",", 2);
          figures
              .computeIfAbsent(fields[0], name -> new DescriptiveStatistics())
              .addValue(Double.parseDouble(fields[1]));
        }
      }
    }
    if (figures.isEmpty()) {
      throw new IOException("'blindsum mpi bench' printed no figures.");
    }
    figures.forEach(
        (name, samples) -> report.figure("ranks." + name, Estimate.mean(samples.getValues())));
  }

  /** Why no job can run here, or nothing. */
  private static String obstacle(String launcher, Report report) throws InterruptedException {
    if (!Programs.isOnPath("mpirun")) {
      return "Open MPI is missing. On Debian, 'blindsum mpi --help' installs it.";
    } else if (launcher.isEmpty()) {
      return "this JVM was not started by the blindsum script, which sets up MPI.";
    }
    try {
      report.progress("Preparing 'blindsum mpi', which is built on first use");
      mpi(launcher, "--help");
      return "";
    } catch (IOException e) {
      return "'blindsum mpi' does not start. " + e.getMessage();
    }
  }

  private static List<String> mpi(String launcher, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(launcher, "mpi"));
    command.addAll(List.of(arguments));
    ProcessBuilder job = new ProcessBuilder(command);
    job.environment().put("BLINDSUM_INSTALL", "no");
    return Programs.output(job);
  }
}
