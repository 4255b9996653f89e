package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvParameters;
import io.blindsum.seal.internal.bfv.BfvPlaintext;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * What each unit of work takes on this machine. It is timed once for a route and a level, on
 * made-up keys and ciphertexts, and by the thread's processor time, so that a query which runs
 * meanwhile does not distort it. Immutable.
 */
final class UnitCosts {
  private static final int TRIALS = 5;
  private static final int TERMS = 8;
  private static final int PLAIN_STEPS = 1 << 15;
  private static final Map<RouteLevel, UnitCosts> MEASURED = new ConcurrentHashMap<>();

  private record RouteLevel(Route route, int level) {}

  private final Map<WorkUnit, Double> nanos = new EnumMap<>(WorkUnit.class);

  private UnitCosts(Route route, int level) {
    boolean published = route == Route.PUBLISHED;
    int step = Tiling.MOST_BABY_STEPS;
    BfvParameters parameters =
        published ? PublishedPlan.parameters(List.of(step)) : ContractionPlan.PARAMETERS;
    try (BfvEvaluator evaluator = BfvEvaluator.read(parameters, filler(parameters.keyBytes()))) {
      BfvCiphertext value =
          BfvCiphertext.read(parameters, level, filler(parameters.ciphertextBytes(level)));
      BfvCiphertext ntt = evaluator.toNtt(value);
      long[] slots = new long[parameters.slots()];
      Arrays.setAll(slots, slot -> slot % 7);
      BfvPlaintext plain = evaluator.encode(slots, level);

      nanos.put(WorkUnit.ROTATION, time(() -> evaluator.rotate(value, step)));
      nanos.put(
          WorkUnit.MULTIPLICATION, published ? time(() -> evaluator.multiply(value, value)) : 0);
      nanos.put(WorkUnit.TRANSFORM, time(() -> evaluator.toNtt(value)));
      nanos.put(WorkUnit.ADDITION, time(() -> evaluator.add(value, value)));
      nanos.put(WorkUnit.ENCODING, time(() -> evaluator.encode(slots, level)));
      nanos.put(WorkUnit.SHRINKING, time(() -> evaluator.shrink(value)));
      double one = time(() -> evaluator.multiply(ntt, plain));
      double many =
          time(
              () ->
                  evaluator.dot(
                      Collections.nCopies(TERMS, ntt), Collections.nCopies(TERMS, plain)));
      double term = Math.max(0, many - one) / (TERMS - 1);
      nanos.put(WorkUnit.PRODUCT, term);
      nanos.put(WorkUnit.PRODUCT_SUM, Math.max(0, one - term));
      nanos.put(WorkUnit.PLAIN_STEP, time(UnitCosts::plainSteps) / PLAIN_STEPS);
    }
  }

  static UnitCosts of(Route route, int level) {
    return MEASURED.computeIfAbsent(
        new RouteLevel(route, level), unseen -> new UnitCosts(route, level));
  }

  double nanos(WorkUnit unit) {
    return nanos.getOrDefault(unit, 0.0);
  }

  /** Bytes of 0 and 1 read as residues below every prime. With a pattern they could cancel. */
  private static ByteBuffer filler(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(1).nextBytes(bytes);
    for (int index = 0; index < length; index++) {
      bytes[index] &= 1;
    }
    return ByteBuffer.wrap(bytes);
  }

  private static BigInteger plainSteps() {
    BigInteger sum = BigInteger.ZERO;
    for (int step = 0; step < PLAIN_STEPS; step++) {
      sum = sum.add(BigDecimal.valueOf(step, 2).unscaledValue());
    }
    return sum;
  }

  /** Takes the quickest trial, as the others pay for compiling and for fresh memory. */
  @SuppressWarnings("ReturnValueIgnored") // Only the time matters.
  private static double time(Supplier<?> operation) {
    long least = Long.MAX_VALUE;
    for (int trial = 0; trial < TRIALS; trial++) {
      long start = clock();
      operation.get();
      least = Math.min(least, clock() - start);
    }
    return (double) least;
  }

  private static long clock() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long used = threads.isCurrentThreadCpuTimeSupported() ? threads.getCurrentThreadCpuTime() : -1;
    return used < 0 ? System.nanoTime() : used;
  }
}
