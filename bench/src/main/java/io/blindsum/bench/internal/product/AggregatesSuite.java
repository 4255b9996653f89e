package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import io.blindsum.bench.internal.product.PartTable.Partitioning;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.util.List;
import java.util.Map;

/** Sums TPC-H {@code part} in both modes, with the driver's and the server's default time-outs. */
public final class AggregatesSuite extends AbstractSuite {
  private static final List<String> PARTS =
      List.of("client", "server", "nothing", "partition", "paillier", "ckks", "bgv");

  /** With a {@code directory}, the node's data is kept there and the next run does not load. */
  public AggregatesSuite() {
    super(
        "aggregates",
        "Sums in Cassandra by size, against its own sum and against fetching AES-GCM cells",
        "rows=2000000 partition-rows=500000 paillier-rows=200000 lattice-rows=50000"
            + " rounds=5 directory= parts="
            + String.join(",", PARTS),
        "rows=200000 partition-rows=20000 paillier-rows=10000 lattice-rows=5000 rounds=5");
  }

  @Override
  public List<Plot> plots() {
    Map<String, String> labels =
        Map.of(
            "native",
            "Plain, Cassandra's sum",
            "native-parallel",
            "The same, four at a time",
            "aes-gcm",
            "AES-GCM, summed by hand",
            "aes-gcm-bound",
            "The same, bound to the row's key",
            "client",
            "Blindsum, client mode",
            "server",
            "Blindsum, server mode");
    return List.of(
        Plot.lines(
                "time",
                "Summing p_size",
                "Rows",
                "Seconds",
                "sum\\.(?<x>\\d+)\\.(?!count)(?<series>.+)\\.seconds")
            .labelled(labels),
        Plot.lines(
                "traffic",
                "What a sum of p_size sends to the client",
                "Rows",
                "Bytes a row",
                "sum\\.(?<x>\\d+)\\.(?<series>aes-gcm|client|server)\\.bytes-per-row")
            .labelled(labels));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    List<String> parts = settings.choices("parts", PARTS);
    int rows = settings.positive("rows");
    if (rows < 100) {
      throw new BlindsumException(
          "rows must be at least 100, since the smallest table has a hundredth.");
    }
    report.note(
        "The tables hold the first %,d, %,d and %,d rows of TPC-H part, where the papers sum 2,000,000."
            .formatted(rows / 100, rows / 10, rows));
    KeptTables kept = new KeptTables(settings);
    try (BenchNode node = kept.node()) {
      Keyring keyring = kept.keyring();
      Policy policy = Policy.parse(PartTable.POLICY);
      CqlSession plain = TimedQueries.connect(node.address());
      try (CqlSession session = EncryptedSession.wrap(plain, policy, keyring);
          CqlSession loader = EncryptedSession.wrap(node.newSession(), policy, keyring)) {
        prepare(loader);
        report.figure("heap.megabytes", Runtime.getRuntime().maxMemory() >> 20);
        AggregateRaces races =
            new AggregateRaces(
                loader, new TimedQueries(plain, session), settings.positive("rounds"), report);
        // The largest goes first, as it warms the client and the node up for the others.
        races.ofSize("large", rows, parts);
        races.ofSize("medium", rows / 10, parts);
        races.ofSize("small", rows / 100, parts);
        if (parts.contains("nothing")) {
          races.againstNothing(rows / 10);
        }
        if (parts.contains("partition")) {
          races.ofModes(
              "partition",
              "wide",
              settings.positive("partition-rows"),
              Partitioning.SIZES_IN_ONE_PARTITION);
        }
        if (parts.contains("paillier")) {
          races.ofModes(
              "paillier", "prices", settings.positive("paillier-rows"), Partitioning.PRICES);
        }
        for (String scheme : List.of("ckks", "bgv")) {
          if (parts.contains(scheme)) {
            races.ofModes(
                scheme,
                scheme,
                settings.positive("lattice-rows"),
                Partitioning.SIZES_IN_LARGE_CELLS);
          }
        }
      }
    }
  }

  private static void prepare(CqlSession session) {
    PartTable.createKeyspace(session);
    ServerFunctions.install(session, CqlIdentifier.fromCql("tpch"));
    session.execute(
        "CREATE FUNCTION IF NOT EXISTS tpch.ignore(state blob, cell blob) RETURNS NULL ON NULL INPUT"
            + " RETURNS blob LANGUAGE java AS 'return state;'");
    session.execute(
        "CREATE AGGREGATE IF NOT EXISTS tpch.nothing(blob) SFUNC ignore STYPE blob INITCOND 0x00");
  }
}
