package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import io.blindsum.bench.internal.product.PartTable.Partitioning;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Races the three modes over links of several speeds. Each turn has a new session, so {@code auto}
 * starts with nothing learned.
 */
public final class LinksSuite extends AbstractSuite {
  private static final List<String> PARTS = List.of("total", "singles", "pairs");
  private static final int WARM_UPS = 4;

  /** {@code rounds} has a number for each speed in {@code megabits}, where 0 is no limit. */
  public LinksSuite() {
    super(
        "links",
        "One total and many groups in each mode, through a relay that limits the link's speed",
        "rows=200000 megabits=0,50,5 rounds=10,4,2 directory= parts=" + String.join(",", PARTS),
        "rows=20000 rounds=5,2,1");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.bars(
            "auto",
            "auto, in a session's first query",
            "Its time over the quicker mode's",
            "(?<x>.+)\\.auto\\.time-over-quicker"));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    List<Integer> speeds = settings.integers("megabits");
    List<Integer> rounds = settings.integers("rounds");
    if (speeds.size() != rounds.size() || speeds.stream().anyMatch(speed -> speed < 0)) {
      throw new BlindsumException("megabits takes speeds from 0 up, and rounds a number for each.");
    }
    KeptTables kept = new KeptTables(settings);
    try (BenchNode node = kept.node()) {
      Keyring keyring = kept.keyring();
      for (String part : settings.choices("parts", PARTS)) {
        LinkContest contest;
        try (CqlSession loader =
            EncryptedSession.wrap(node.newSession(), Policy.parse(PartTable.POLICY), keyring)) {
          contest = load(loader, part, settings.positive("rows"), report);
        }
        contest.race(node.address(), keyring, WARM_UPS);
        for (int i = 0; i < speeds.size(); i++) {
          try (ThrottledRelay relay = new ThrottledRelay(node.address(), speeds.get(i))) {
            String link = speeds.get(i) == 0 ? "unlimited" : speeds.get(i) + "-megabits";
            report(
                part + "." + link, contest.race(relay.address(), keyring, rounds.get(i)), report);
          }
        }
      }
    }
  }

  /** One query under each of its contenders. */
  private record LinkContest(PartTable table, Map<String, Consumer<TimedQueries>> turns) {
    Race.Results race(InetSocketAddress address, Keyring keyring, int rounds) throws Exception {
      Race race = new Race(0, rounds);
      turns.forEach((name, turn) -> race.measured(name, () -> seconds(address, keyring, turn)));
      return race.run();
    }

    private double seconds(InetSocketAddress address, Keyring keyring, Consumer<TimedQueries> turn)
        throws Exception {
      CqlSession plain = TimedQueries.connect(address);
      try (CqlSession session =
          EncryptedSession.wrap(plain, Policy.parse(PartTable.POLICY), keyring)) {
        session.execute("SELECT p_size" + table.from() + " LIMIT 1"); // Takes the table's sample.
        return Race.seconds(() -> turn.accept(new TimedQueries(plain, session)));
      }
    }
  }

  private static LinkContest load(CqlSession session, String part, int rows, Report report) {
    PartTable.createKeyspace(session);
    ServerFunctions.install(session, CqlIdentifier.fromCql("tpch"));
    int groups = (rows + 1) / 2;
    PartTable table =
        switch (part) {
          case "total" -> PartTable.ensure(session, "medium", rows, Partitioning.SIZES, report);
          case "singles" -> PartTable.ensure(session, part, groups, Partitioning.SIZES, report);
          default -> PartTable.ensure(session, part, rows, Partitioning.SIZES_IN_PAIRS, report);
        };
    Map<String, Consumer<TimedQueries>> turns = new LinkedHashMap<>();
    for (Aggregation mode : Aggregation.values()) {
      turns.put(
          mode.name().toLowerCase(Locale.ROOT),
          part.equals("total")
              ? queries -> queries.sumCountAndMean(table, mode)
              : queries -> queries.sumOfEachPartition(table, groups, mode));
    }
    if (part.equals("total")) {
      PartTable aes =
          PartTable.ensure(session, "aes_medium", rows, Partitioning.SIZES_UNDER_AES, report);
      turns.put("aes-gcm", queries -> queries.aesSum(aes));
    }
    return new LinkContest(table, turns);
  }

  private static void report(String prefix, Race.Results seconds, Report report) {
    for (String name : seconds.names()) {
      report.figure(prefix + "." + name + ".seconds", seconds.estimate(name));
    }
    String quicker = seconds.ratio("client", "server") < 1 ? "client" : "server";
    report.figure(prefix + ".auto.time-over-quicker", seconds.ratioEstimate("auto", quicker));
    if (seconds.names().contains("aes-gcm")) {
      report.figure(prefix + ".auto.speed-over-aes-gcm", seconds.ratioEstimate("aes-gcm", "auto"));
    }
  }
}
