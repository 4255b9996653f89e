package io.blindsum.internal.engine;

import io.blindsum.internal.plan.Side;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Chooses the side for each split of one {@code auto} aggregate, by measured cost. Thread-safe. */
final class SideChooser {
  /*
   * A side's cost is the time from sending a request to having folded it, for each row. That counts
   * the link, the server and the client, and how the requests that run together get in each other's
   * way. A request counts only if none of the other side's ran beside it, since a small answer that
   * waits behind large ones would look slow. So a side is tried with all the splits for a while.
   *
   * Requests are averaged in rounds, and the cost is the lower of the last two rounds, so that one
   * pause of the collector changes nothing. The client starts at zero and the server at a hopeful
   * guess: a client that is slower than that soon tries the server. The slower side is tried again
   * now and then, for a small share of the time, in case its figure is out of date.
   */

  static final int REQUESTS_IN_ROUND = SplitPacing.MOST_PER_NODE;

  /** Somewhat less than Cassandra takes to hand a row to a function's thread and back. */
  private static final double HOPED_SERVER_NANOS = 30_000;

  private static final int TIMES_TRIAL_SHARE = 24;

  /** About what the requests of a trial take together. */
  private static final long TRIAL_NANOS = 400_000_000;

  /** The time of fewer rows is mostly noise. */
  private static final int FEW_ROWS = 8;

  /** Starting again wastes what was read, so it takes a clear gain and an early moment. */
  private static final int GAIN_TO_RESTART = 2;

  private static final int MOST_ROWS_TO_RESTART = 20_000;

  private final SideCosts client = new SideCosts(0);
  private final SideCosts server = new SideCosts(Double.POSITIVE_INFINITY);
  private @Nullable SideCosts onTrial;
  private boolean serverHasAnswered;
  private boolean serverIsRuledOut;

  /** Costs are in nanoseconds a row. */
  private static final class SideCosts {
    double lastRound;
    double lowerOfTwoRounds;
    double lastRequest;
    double lowerOfTwoRequests;
    int roundRequests;
    long roundRows;
    long roundNanos;
    long spent;
    int running;
    OptionalLong lastEnd = OptionalLong.empty();

    SideCosts(double roundBeforeFirst) {
      lastRound = roundBeforeFirst;
    }

    /** Returns whether that ends a round. */
    boolean add(long rows, long nanos) {
      lowerOfTwoRequests = Math.min(lastRequest, (double) nanos / rows);
      lastRequest = (double) nanos / rows;
      roundRows += rows;
      roundNanos += nanos;
      if (++roundRequests < REQUESTS_IN_ROUND) {
        return false;
      }
      lowerOfTwoRounds = Math.min(lastRound, (double) roundNanos / roundRows);
      lastRound = (double) roundNanos / roundRows;
      roundRequests = 0;
      roundRows = 0;
      roundNanos = 0;
      return true;
    }

    boolean isIdleSince(long time) {
      return running == 0 && (lastEnd.isEmpty() || lastEnd.getAsLong() - time <= 0);
    }
  }

  SideChooser() {
    server.lowerOfTwoRounds = HOPED_SERVER_NANOS;
  }

  /** The side for the next split. */
  synchronized Side choose() {
    if (!mayUseServer()) {
      return Side.CLIENT;
    }
    SideCosts leader = server.lowerOfTwoRounds < client.lowerOfTwoRounds ? server : client;
    SideCosts other = otherThan(leader);
    if (onTrial == null && TIMES_TRIAL_SHARE * (other.spent + TRIAL_NANOS) < leader.spent) {
      onTrial = other;
    }
    return Objects.requireNonNullElse(onTrial, leader) == server ? Side.SERVER : Side.CLIENT;
  }

  /** Whether a split that the client has read so far into should start again on the server. */
  synchronized boolean shouldRestartOnServer(long rowsRead) {
    return mayUseServer()
        && onTrial != client
        && rowsRead < MOST_ROWS_TO_RESTART
        && client.lowerOfTwoRequests > GAIN_TO_RESTART * server.lowerOfTwoRounds;
  }

  /** Until the functions are known to work, only one request may find that they do not. */
  synchronized boolean mayUseServer() {
    return !serverIsRuledOut && (serverHasAnswered || server.running == 0);
  }

  /** Notes a request that is about to be sent. */
  synchronized void started(Side side) {
    costsOf(side).running++;
  }

  /** Notes what the rows took in the answer to a request that was sent at some time. */
  synchronized void measured(Side side, long start, long rows, long nanos) {
    SideCosts costs = costsOf(side);
    serverHasAnswered |= side == Side.SERVER && rows > 0; // With no row, no function ran.
    if (rows >= FEW_ROWS
        && otherThan(costs).isIdleSince(start)
        && costs.add(rows, nanos)
        && onTrial == costs) {
      onTrial = null;
    }
  }

  /** Notes the end of a request, whatever came of it. */
  synchronized void ended(Side side, long start, long end) {
    SideCosts costs = costsOf(side);
    costs.running--;
    costs.spent += end - start;
    costs.lastEnd = OptionalLong.of(end);
    if (onTrial == costs && costs.spent > otherThan(costs).spent / 4) {
      onTrial = null; // Its splits have too few rows to measure, or time out.
    }
  }

  /** Sends all further splits to the client. */
  synchronized void ruleOutServer() {
    serverIsRuledOut = true;
  }

  private SideCosts costsOf(Side side) {
    return side == Side.SERVER ? server : client;
  }

  private SideCosts otherThan(SideCosts costs) {
    return costs == server ? client : server;
  }
}
