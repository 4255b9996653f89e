package io.blindsum.privatequery.internal.plan;

import java.time.Duration;
import java.util.List;

/**
 * What a plan asks of a provider with so many threads. It follows from the table's metadata and the
 * query's shape, and takes the worst where they leave a count open. Immutable.
 */
public final class QueryWorkload {
  /** The ciphertexts' worth of SEAL's scratch space that a thread fills. */
  private static final int SCRATCH_CIPHERTEXTS = 16;

  /** A response is held as ciphertexts, in a buffer that doubles, and as the finished message. */
  private static final int RESPONSE_COPIES = 5;

  private final QueryPlan plan;
  private final int threads;
  private final List<WorkPhase> phases;
  private final long heapBytes;

  /**
   * Takes the phases in the order in which they run.
   *
   * @param workingBytes the most heap in use at once, without the request and the response
   */
  QueryWorkload(
      QueryPlan plan, int threads, List<WorkPhase> phases, long workingBytes, long answers) {
    this.plan = plan;
    this.threads = threads;
    this.phases = List.copyOf(phases);
    this.heapBytes =
        workingBytes
            + (long) plan.questionCount() * plan.parameters().ciphertextBytes(plan.level())
            + RESPONSE_COPIES * answers * plan.parameters().ciphertextBytes(1);
  }

  /** The heap that one ciphertext of a plan takes. A plaintext takes half. */
  static long ciphertextBytes(QueryPlan plan) {
    return 2L * plan.level() * plan.parameters().slots() * Long.BYTES;
  }

  /** The time on this machine, if its cores have nothing else to do. */
  public Duration time() {
    return Duration.ofNanos((long) nanos(threads));
  }

  /** The most heap that is in use at once. Garbage is not counted. */
  public long heapBytes() {
    return heapBytes;
  }

  /** The native memory that the work takes, beside the evaluation keys. */
  public long nativeBytes() {
    long busy = phases.stream().mapToLong(phase -> phase.nativeThreads(threads)).max().orElse(0);
    return ciphertextBytes(plan) * SCRATCH_CIPHERTEXTS * busy;
  }

  public int threads() {
    return threads;
  }

  UnitCosts costs() {
    return UnitCosts.of(plan.route(), plan.level());
  }

  double count(WorkUnit unit) {
    return phases.stream().mapToDouble(phase -> phase.count(unit)).sum();
  }

  double nanos(int threads) {
    UnitCosts costs = costs();
    return phases.stream().mapToDouble(phase -> phase.nanos(costs, threads)).sum();
  }
}
