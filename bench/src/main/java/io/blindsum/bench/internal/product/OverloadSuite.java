package io.blindsum.bench.internal.product;

import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.Programs;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import java.util.List;

/** Runs an {@link OverloadClient} in a small heap, and reports what it prints. */
public final class OverloadSuite extends AbstractSuite {
  public OverloadSuite() {
    super(
        "overload",
        "Paillier writes at twice the rate that the client can seal, beside reads and sums",
        "seconds=600 heap-megabytes=256",
        "seconds=20");
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    try (BenchNode node = settings.equipment().node()) {
      List<String> command =
          Programs.java(
              OverloadClient.class,
              "-Xmx" + settings.positive("heap-megabytes") + "m",
              "-XX:+ExitOnOutOfMemoryError");
      command.addAll(
          List.of(
              node.address().getHostString(),
              String.valueOf(node.address().getPort()),
              String.valueOf(settings.positive("seconds"))));
      for (String line : Programs.output(new ProcessBuilder(command))) {
        String[] words = line.split(" ", -1);
        if (words[0].equals(OverloadClient.FIGURE)) {
          report.figure(words[1], Double.parseDouble(words[2]));
        }
      }
    }
  }
}
