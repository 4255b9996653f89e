package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Race;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Runs each workload through the plain session and through the encrypted one that wraps it, in many
 * short turns. Both therefore share connections, node and whatever else the machine is doing. Not
 * thread-safe.
 *
 * <p>The contenders are {@code ours}, its {@code plain} twin and, where ours has cells, a plain
 * table of {@code blobs} as large, which shows what their size alone costs.
 */
final class SessionRaces implements AutoCloseable {
  private static final int WARM_UP_IN_FLIGHT = 128;

  /** A ring would make masks during the other contenders' turns. */
  private static final String POLICY =
      """
      blindsum {
        plain-tables = ["races.passed"]
        tables."races.symmetria" { amount { type = bigint } }
        tables."races.paillier" { amount { type = bigint, scheme = paillier, ring-length = 0 } }
      }
      """;

  private interface TableWork {
    void runOn(WorkloadTable table, int inFlight) throws InterruptedException;
  }

  private record Contest(Map<String, WorkloadTable> tables, TableWork workload) {}

  private final CqlSession plain;
  private final CqlSession encrypted;
  private final int rows;
  private final Map<String, Contest> contests = new LinkedHashMap<>();

  /** Makes the tables anew. A turn is {@code rows} statements. */
  public SessionRaces(BenchNode node, int rows) throws InterruptedException {
    this.rows = rows;
    plain = node.newSession();
    encrypted = EncryptedSession.wrap(plain, Policy.parse(POLICY), Keyring.generate());
    plain.execute("DROP KEYSPACE IF EXISTS races");
    plain.execute(
        "CREATE KEYSPACE races WITH replication ="
            + " {'class': 'SimpleStrategy', 'replication_factor': 1}");
    Map<String, WorkloadTable> symmetria = tables("races.symmetria");
    Map<String, WorkloadTable> paillier = tables("races.paillier");
    Map<String, WorkloadTable> passed = tables("races.passed");
    contests.put("insert.symmetria", new Contest(symmetria, WorkloadTable::insert));
    contests.put("read.symmetria", new Contest(symmetria, WorkloadTable::read));
    contests.put("insert.paillier", new Contest(paillier, WorkloadTable::insert));
    contests.put("read.paillier", new Contest(paillier, WorkloadTable::read));
    contests.put("insert.plain-table", new Contest(passed, WorkloadTable::insert));
    contests.put("read.plain-table", new Contest(passed, WorkloadTable::read));
    contests.put("new-text.plain-table", new Contest(passed, WorkloadTable::insertAsNewTexts));
  }

  /** The names that {@link #run} takes. */
  public List<String> contests() {
    return List.copyOf(contests.keySet());
  }

  /** Whether a contest has the contender {@code blobs}. */
  public boolean hasBlobs(String contest) {
    return named(contest).tables().containsKey("blobs");
  }

  /** Runs every contest, so that client and node compile their code for all of them. */
  public void warmUp(int rounds) throws Exception {
    for (int i = 0; i < rounds; i++) {
      for (Contest contest : contests.values()) {
        race(contest, WARM_UP_IN_FLIGHT, 0, 1);
      }
    }
  }

  /** The seconds that each contender's turns take. */
  public Race.Results run(String contest, int inFlight, int rounds) throws Exception {
    return race(named(contest), inFlight, Math.min(rounds, 10), rounds);
  }

  @Override
  public void close() {
    encrypted.close();
  }

  private Contest named(String contest) {
    return Objects.requireNonNull(contests.get(contest), contest);
  }

  private static Race.Results race(Contest contest, int inFlight, int warmUps, int rounds)
      throws Exception {
    Race race = new Race(warmUps, rounds);
    contest
        .tables()
        .forEach((who, table) -> race.timed(who, () -> contest.workload().runOn(table, inFlight)));
    return race.run();
  }

  /** The contenders' tables, each with one turn's rows in it. */
  private Map<String, WorkloadTable> tables(String name) throws InterruptedException {
    Map<String, WorkloadTable> tables = new LinkedHashMap<>();
    tables.put("ours", new WorkloadTable(encrypted, name, 0, rows));
    tables.put("plain", new WorkloadTable(plain, name + "_twin", 0, rows));
    int stored =
        plain
            .execute("SELECT amount FROM " + name + " LIMIT 1")
            .one()
            .getBytesUnsafe(0)
            .remaining();
    if (stored != Long.BYTES) {
      tables.put("blobs", new WorkloadTable(plain, name + "_blobs", stored, rows));
    }
    return tables;
  }
}
