package io.blindsum.bench.internal.product;

import static io.blindsum.policy.Aggregation.CLIENT;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Estimate;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.internal.product.PartTable.Partitioning;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;

/** A client-mode sum of a Symmetria column against Cassandra's own sum of a plain twin. */
final class SumRace {
  private static final int WARM_UPS = 5;

  private SumRace() {}

  /** The ratio of rows a second, against the faster of one request at a time and four. */
  public static Estimate speedOverNative(BenchNode node, int rows, int rounds, Report report)
      throws Exception {
    CqlSession plain = node.newSession();
    try (CqlSession session =
        EncryptedSession.wrap(plain, Policy.parse(PartTable.POLICY), Keyring.generate())) {
      PartTable.createKeyspace(session);
      PartTable ours = PartTable.ensure(session, "large", rows, Partitioning.SIZES, report);
      PartTable twin = PartTable.ensure(session, "plain_large", rows, Partitioning.SIZES, report);
      TimedQueries queries = new TimedQueries(plain, session);
      Race.Results seconds =
          new Race(WARM_UPS, rounds)
              .timed("ours", () -> queries.sumCountAndMean(ours, CLIENT))
              .timed("serial", () -> queries.nativeSum(twin, 1))
              .timed("parallel", () -> queries.nativeSum(twin, 4))
              .run();
      return seconds.ratioEstimate(
          seconds.ratio("serial", "parallel") < 1 ? "serial" : "parallel", "ours");
    }
  }
}
