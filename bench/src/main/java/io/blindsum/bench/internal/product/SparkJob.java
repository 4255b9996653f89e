package io.blindsum.bench.internal.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.bench.BenchNode;
import java.io.IOException;
import java.nio.file.Path;

/** A running {@code TimedSumsJob}, whose one executor has all the cores. Not thread-safe. */
final class SparkJob implements AutoCloseable {
  private final Process driver;

  SparkJob(Path script, Path config, BenchNode node) throws IOException {
    driver =
        new ProcessBuilder(
                script.toString(),
                "TimedSumsJob",
                "--master=local-cluster[1," + Runtime.getRuntime().availableProcessors() + ",2048]",
                "--conf=spark.executor.memory=2g",
                "--conf=spark.cassandra.connection.host=" + node.address().getHostString(),
                "--conf=spark.cassandra.connection.port=" + node.address().getPort(),
                "--",
                config.toString())
            .directory(config.resolveSibling("").toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
  }

  /** Has the job sum a table's groups, and checks its result. */
  double seconds(String source, GroupedTable table, int groups) throws IOException {
    driver
        .outputWriter(UTF_8)
        .write(source + " " + table.name() + " " + GroupedTable.column(groups) + "\n");
    driver.outputWriter(UTF_8).flush();
    String line = driver.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("The Spark job ended early");
    }
    String[] answer = line.split(" ", 2);
    if (Long.parseLong(answer[1]) != table.checksum(groups)) {
      throw new IllegalStateException("Spark's sums of " + table.name() + " are wrong");
    }
    return Double.parseDouble(answer[0]);
  }

  /** The job ends with its input. */
  @Override
  public void close() throws IOException {
    driver.getOutputStream().close();
    driver.onExit().join();
  }
}
