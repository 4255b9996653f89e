package io.blindsum.bench.aggregates;

import static com.datastax.oss.driver.api.core.metrics.DefaultSessionMetric.BYTES_RECEIVED;
import static com.datastax.oss.driver.api.core.metrics.DefaultSessionMetric.CQL_REQUESTS;
import static io.blindsum.policy.Aggregation.CLIENT;
import static io.blindsum.policy.Aggregation.SERVER;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.Suite;
import io.blindsum.bench.aggregates.PartTable.Shape;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.policy.Policy;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Sums TPC-H {@code part} in both modes, with the driver's and the server's default time-outs. */
public final class AggregatesSuite implements Suite {
  // The short exponent only shortens the load. Cells have the same size and cost the same to sum.
  private static final String POLICY =
      """
      blindsum {
        plain-tables = ["tpch.twin", "tpch.loaded"]
        tables."tpch.small".p_size.type = int
        tables."tpch.large".p_size.type = int
        tables."tpch.wide".p_size.type = int
        tables."tpch.prices".p_retailprice {
          type = decimal, scale = 2, scheme = paillier, short-exponent = true
        }
      }
      """;

  private record Tables(
      PartTable small, PartTable large, PartTable twin, PartTable wide, PartTable prices) {}

  @Override
  public String name() {
    return "aggregates";
  }

  @Override
  public String description() {
    return "SUM, AVG and COUNT over millions of rows, against Cassandra's own";
  }

  /** With a {@code directory}, the node's data is kept there and the next run does not load. */
  @Override
  public Map<String, String> defaults() {
    return Map.of(
        "rows", "2000000",
        "partition-rows", "500000",
        "paillier-rows", "200000",
        "rounds", "2",
        "parts", "client,server,partition,paillier",
        "directory", "");
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    String directory = settings.text("directory");
    Path kept = Path.of(directory);
    try (BenchNode node =
        BenchNode.start(
            builder -> directory.isEmpty() ? builder : builder.directory(kept.resolve("node")))) {
      Keyring keyring = directory.isEmpty() ? Keyring.generate() : keyringIn(kept);
      Tables tables;
      try (CqlSession loader =
          EncryptedSession.wrap(node.newSession(), Policy.parse(POLICY), keyring)) {
        tables = load(loader, settings, report);
      }
      CqlSession plain = withDefaultTimeouts(node.address());
      try (CqlSession session = EncryptedSession.wrap(plain, Policy.parse(POLICY), keyring)) {
        report.figure("heap.megabytes", Runtime.getRuntime().maxMemory() >> 20);
        measure(new Queries(plain, session), tables, settings, report);
      }
    }
  }

  private static void measure(Queries queries, Tables tables, Settings settings, Report report)
      throws Exception {
    List<String> parts = settings.list("parts");
    if (parts.contains("client")) {
      client(queries, tables, settings.integer("rounds"), report);
    }
    if (parts.contains("server")) {
      server(queries, tables, settings.integer("rounds"), report);
    }
    if (parts.contains("partition")) {
      report.figure(
          "partition.client.seconds",
          Race.seconds(() -> queries.sumCountAndMean(tables.wide(), CLIENT)));
      report.figure(
          "partition.server.seconds",
          Race.seconds(() -> queries.sumCountAndMean(tables.wide(), SERVER)));
    }
    if (parts.contains("paillier")) {
      long bytes = queries.total(BYTES_RECEIVED);
      long splits = queries.total(CQL_REQUESTS);
      report.figure(
          "paillier.server.seconds",
          Race.seconds(() -> queries.sumCountAndMean(tables.prices(), SERVER)));
      splits = queries.total(CQL_REQUESTS) - splits;
      report.figure("paillier.server.splits", splits);
      report.figure(
          "paillier.server.bytes-per-split", (queries.total(BYTES_RECEIVED) - bytes) / splits);
      report.figure(
          "paillier.client.seconds",
          Race.seconds(() -> queries.sumCountAndMean(tables.prices(), CLIENT)));
    }
  }

  private static void client(Queries queries, Tables tables, int rounds, Report report)
      throws Exception {
    Race.Results times =
        new Race(1, rounds)
            .timed("native", () -> queries.nativeSum(tables.twin(), 1))
            .timed("parallel", () -> queries.nativeSum(tables.twin(), 4))
            .timed("large", () -> queries.sumCountAndMean(tables.large(), CLIENT))
            .timed("small", () -> queries.sumCountAndMean(tables.small(), CLIENT))
            .run();
    report.figure("native.large.seconds", times.mean("native"));
    report.figure("native.parallel.seconds", times.mean("parallel"));
    report.figure("client.small.seconds", times.mean("small"));
    report.figure("client.large.seconds", times.mean("large"));
    report.figure("client.time-over-native.ratio", times.ratio("large", "native"));
    report.figure("client.time-over-parallel.ratio", times.ratio("large", "parallel"));
    report.figure("client.growth.ratio", times.ratio("large", "small"));
    report.figure("count.large.seconds", Race.seconds(() -> queries.count(tables.large())));
  }

  private static void server(Queries queries, Tables tables, int rounds, Report report)
      throws Exception {
    Race.Results times =
        new Race(1, rounds)
            .timed("serial", () -> queries.nothing(tables.small(), 1))
            .timed("parallel", () -> queries.nothing(tables.small(), 4))
            .timed("small", () -> queries.sumCountAndMean(tables.small(), SERVER))
            .run();
    long bytes = queries.total(BYTES_RECEIVED);
    double large = Race.seconds(() -> queries.sumCountAndMean(tables.large(), SERVER));
    bytes = queries.total(BYTES_RECEIVED) - bytes;
    double nothing = Math.min(times.mean("serial"), times.mean("parallel"));
    report.figure("nothing.serial.seconds", times.mean("serial"));
    report.figure("nothing.parallel.seconds", times.mean("parallel"));
    report.figure("server.small.seconds", times.mean("small"));
    report.figure("server.large.seconds", large);
    report.figure("server.rate-over-nothing.ratio", nothing / times.mean("small"));
    report.figure("server.growth.ratio", large / times.mean("small"));
    report.figure("server.bytes-per-row", (double) bytes / tables.large().rows());
  }

  private static Tables load(CqlSession session, Settings settings, Report report) {
    session.execute(
        "CREATE KEYSPACE IF NOT EXISTS tpch"
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    ServerFunctions.install(session, CqlIdentifier.fromCql("tpch"));
    session.execute(
        "CREATE FUNCTION IF NOT EXISTS tpch.ignore(state blob, cell blob) RETURNS NULL ON NULL INPUT"
            + " RETURNS blob LANGUAGE java AS 'return state;'");
    session.execute(
        "CREATE AGGREGATE IF NOT EXISTS tpch.nothing(blob) SFUNC ignore STYPE blob INITCOND 0x00");
    int rows = settings.integer("rows");
    return new Tables(
        PartTable.ensure(session, "small", rows / 10, Shape.SIZES, report),
        PartTable.ensure(session, "large", rows, Shape.SIZES, report),
        PartTable.ensure(session, "twin", rows, Shape.SIZES, report),
        PartTable.ensure(
            session,
            "wide",
            settings.integer("partition-rows"),
            Shape.SIZES_IN_ONE_PARTITION,
            report),
        PartTable.ensure(
            session, "prices", settings.integer("paillier-rows"), Shape.PRICES, report));
  }

  /** The data is public, so the passphrase can be too. */
  private static Keyring keyringIn(Path directory) {
    Path file = directory.resolve("benchmark.keys");
    KeyWrapper wrapper = Passphrase.wrapper("benchmark".toCharArray());
    if (!Files.exists(file)) {
      KeyringFile.create(file, Keyring.generate(), wrapper);
    }
    return KeyringFile.open(file, wrapper);
  }

  private static CqlSession withDefaultTimeouts(InetSocketAddress node) {
    return CqlSession.builder()
        .addContactPoint(node)
        .withLocalDatacenter(LocalCluster.DATACENTER)
        .withConfigLoader(
            DriverConfigLoader.programmaticBuilder()
                .withStringList(
                    DefaultDriverOption.METRICS_SESSION_ENABLED,
                    List.of(BYTES_RECEIVED.getPath(), CQL_REQUESTS.getPath()))
                .withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false)
                .build())
        .build();
  }
}
