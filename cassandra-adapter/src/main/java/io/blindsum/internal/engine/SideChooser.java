package io.blindsum.internal.engine;

import io.blindsum.internal.plan.Side;
import java.util.Arrays;

/** Chooses the side for each split of one {@code auto} aggregate, by measured cost. Thread-safe. */
final class SideChooser {
  /*
   * A side's cost is the time from sending a request to having folded it, for each row. That counts
   * the link, the server and the client, and how the requests that run together get in each other's
   * way. So where two sides are level, the splits divide between them.
   *
   * The cost is the least of the last few requests. One pause of the collector then changes nothing,
   * while one quick request shows at once that a side has become good. The client starts at zero and
   * the server at a hopeful guess, so a client that is slower than that soon tries the server. The
   * slower side still gets a small share of the time, in case its figure is out of date.
   */

  private static final int REMEMBERED = 4;

  /** About half of what Cassandra takes to hand a row to a function's thread and back. */
  private static final double HOPED_SERVER_NANOS = 20_000;

  private static final int TIMES_TRIAL_SHARE = 16;
  private static final long LEAST_TRIAL_NANOS = SplitSizer.LEAST_TARGET_NANOS;

  /** The time of fewer rows is mostly noise. */
  private static final int FEW_ROWS = 8;

  /** Starting again wastes what was read, so it takes a clear gain and an early moment. */
  private static final int GAIN_TO_RESTART = 3;

  private static final int MOST_ROWS_TO_RESTART = 20_000;

  private final SideCosts client = new SideCosts(0);
  private final SideCosts server = new SideCosts(HOPED_SERVER_NANOS);
  private boolean serverHasAnswered;
  private boolean serverIsRuledOut;

  private static final class SideCosts {
    /** Nanoseconds a row, the latest first. */
    final double[] recent = new double[REMEMBERED];

    long spent;
    int running;

    SideCosts(double guess) {
      Arrays.fill(recent, guess);
    }

    double leastOfLast(int count) {
      return Arrays.stream(recent, 0, count).min().orElseThrow();
    }
  }

  /** The side for the next split. */
  synchronized Side choose() {
    // Until the functions are known to work, only one request may find that they do not.
    if (serverIsRuledOut || (!serverHasAnswered && server.running > 0)) {
      return Side.CLIENT;
    }
    boolean serverLeads = server.leastOfLast(REMEMBERED) < client.leastOfLast(REMEMBERED);
    SideCosts leader = serverLeads ? server : client;
    SideCosts other = serverLeads ? client : server;
    boolean trial =
        other.running == 0 && TIMES_TRIAL_SHARE * (other.spent + LEAST_TRIAL_NANOS) < leader.spent;
    return serverLeads != trial ? Side.SERVER : Side.CLIENT;
  }

  /** Whether a split that the client has read so far into should start again on the server. */
  synchronized boolean shouldRestartOnServer(long rowsRead) {
    return !serverIsRuledOut
        && (serverHasAnswered || server.running == 0)
        && rowsRead < MOST_ROWS_TO_RESTART
        && client.leastOfLast(2) > GAIN_TO_RESTART * server.leastOfLast(REMEMBERED);
  }

  /** Notes a request that is about to be sent. */
  synchronized void started(Side side) {
    costsOf(side).running++;
  }

  /** Notes the end of that request, whatever came of it. */
  synchronized void ended(Side side, long nanos) {
    costsOf(side).running--;
    costsOf(side).spent += nanos;
  }

  /** Notes what the rows of an answer took. */
  synchronized void measured(Side side, long rows, long nanos) {
    serverHasAnswered |= side == Side.SERVER;
    if (rows >= FEW_ROWS) {
      double[] recent = costsOf(side).recent;
      System.arraycopy(recent, 0, recent, 1, REMEMBERED - 1);
      recent[0] = (double) nanos / rows;
    }
  }

  /** Sends all further splits to the client. */
  synchronized void ruleOutServer() {
    serverIsRuledOut = true;
  }

  private SideCosts costsOf(Side side) {
    return side == Side.SERVER ? server : client;
  }
}
