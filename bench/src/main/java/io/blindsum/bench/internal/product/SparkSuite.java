package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.Programs;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Races Spark's keyless sum of a Symmetria column, with its decryption, against Spark's own sum of
 * a plain twin. The driver and the executor are a process each.
 */
public final class SparkSuite extends AbstractSuite {
  private static final String CONFIG =
      """
      blindsum {
        keyring = blindsum.keys
        passphrase-file = passphrase
        plain-tables = ["grouped.twin"]
        tables."grouped.cells" { amount { type = bigint } }
        tables."grouped.tenfold" { amount { type = bigint } }
      }
      """;

  public SparkSuite() {
    super(
        "spark",
        "Keyless grouped sums in Spark, against its own sums of a plain twin",
        "rows=2000000 rounds=10 warm-ups=3 growth-rounds=3 cost-cells=4000000",
        "rows=100000 rounds=5 growth-rounds=2 cost-cells=400000");
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    PartialSumCosts.measure(settings.positive("cost-cells"), report);
    Path script =
        Path.of(System.getProperty("blindsum.launcher", "")).resolveSibling("scripts/spark-submit");
    if (!script.isAbsolute() || !Files.isExecutable(script)) {
      report.note("Spark was not measured: that takes the blindsum script of a checkout.");
      return;
    }
    Path folder = Files.createTempDirectory("blindsum-bench");
    try (BenchNode node = settings.equipment().node()) {
      Path config = configure(folder);
      try (CqlSession session = EncryptedSession.wrap(node.newSession(), config);
          SparkJob job = new SparkJob(script, config, node)) {
        race(session, job, settings, report);
      }
    } finally {
      Programs.deleteFolder(folder);
    }
  }

  private static Path configure(Path folder) throws IOException {
    Files.writeString(folder.resolve("passphrase"), UUID.randomUUID().toString());
    Path config = Files.writeString(folder.resolve("blindsum.conf"), CONFIG);
    Policy policy = Policy.load(config);
    KeyringFile.create(policy.keyringFile().orElseThrow(), Keyring.generate(), policy.keyWrapper());
    return config;
  }

  private static void race(CqlSession session, SparkJob job, Settings settings, Report report)
      throws Exception {
    int rows = settings.positive("rows");
    session.execute(
        "CREATE KEYSPACE grouped WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    report.progress("Loading " + rows + " rows twice");
    GroupedTable cells = GroupedTable.load(session, "grouped.cells", rows);
    GroupedTable twin = GroupedTable.load(session, "grouped.twin", rows);
    for (String source : List.of("cassandra", "parquet")) {
      for (int groups : GroupedTable.GROUPS) {
        Race.Results seconds =
            new Race(settings.integer("warm-ups"), settings.positive("rounds"))
                .measured("keyless", () -> job.seconds(source, cells, groups))
                .measured("plain", () -> job.seconds(source, twin, groups))
                .run();
        String name = source + "." + groups + "-groups.";
        seconds
            .names()
            .forEach(each -> report.figure(name + each + ".seconds", seconds.estimate(each)));
        report.figure(name + "ratio", seconds.ratioEstimate("keyless", "plain"));
      }
    }
    if (settings.integer("growth-rounds") > 0) {
      report.progress("Loading " + 10L * rows + " rows");
      GroupedTable tenfold = GroupedTable.load(session, "grouped.tenfold", 10L * rows);
      for (int groups : GroupedTable.GROUPS) {
        Race.Results seconds =
            new Race(1, settings.integer("growth-rounds"))
                .measured("tenfold", () -> job.seconds("cassandra", tenfold, groups))
                .measured("cells", () -> job.seconds("cassandra", cells, groups))
                .run();
        report.figure(
            "tenfold." + groups + "-groups.ratio", seconds.ratioEstimate("tenfold", "cells"));
      }
    }
  }
}
