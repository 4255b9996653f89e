package io.blindsum.core.paillier;

import static java.math.BigInteger.ONE;

import java.lang.ref.Reference;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A built {@link MaskPlan}. Thread-safe, except that {@link #free} must come after all use. */
final class MaskTable {
  private final MaskPlan plan;
  private final SquareModulus.FactorRow[][] rows;
  private final MaskKernel.Comb comb;

  /** Makes the rows on all cores. If one fails, it frees the others. */
  MaskTable(MaskPlan plan, IntFunction<SquareModulus.FactorRow[]> rowSource) {
    this.plan = plan;
    // A stream that throws does not wait for the rows under way, so failures are kept for later.
    AtomicReference<RuntimeException> failure = new AtomicReference<>();
    this.rows =
        IntStream.range(0, plan.rowCount())
            .parallel()
            .mapToObj(
                index -> {
                  try {
                    return rowSource.apply(index);
                  } catch (RuntimeException e) {
                    failure.set(e);
                    return new SquareModulus.FactorRow[0];
                  }
                })
            .toArray(SquareModulus.FactorRow[][]::new);
    RuntimeException failed = failure.get();
    if (failed != null) {
      free();
      throw failed;
    }
    this.comb = plan.kernel().comb(plan, rows);
  }

  MaskPlan plan() {
    return plan;
  }

  /** A batch of masks, each with a random exponent of its own. */
  List<Mask> randomMasks() {
    return masks(plan.randomEntries(plan.kernel().batch()));
  }

  /** The masks hs^exponent, for up to a batch of exponents. */
  List<Mask> powers(List<BigInteger> exponents) {
    List<int[]> choices =
        IntStream.range(0, plan.kernel().batch())
            .mapToObj(lane -> plan.entriesFor(exponents.get(lane % exponents.size())))
            .toList();
    return masks(choices).subList(0, exponents.size());
  }

  /** Clears the choices, which are the exponents' digits. */
  private List<Mask> masks(List<int[]> choices) {
    try {
      return comb.masks(choices);
    } finally {
      choices.forEach(entries -> Arrays.fill(entries, 0));
      Reference.reachabilityFence(rows);
    }
  }

  /** Whether plain exponentiation agrees with {@link #powers}. */
  boolean givesPowers(List<BigInteger> exponents) {
    PaillierKey key = plan.key();
    List<Mask> masks = powers(exponents);
    return IntStream.range(0, masks.size())
        .allMatch(
            lane -> {
              BigInteger power =
                  key.arithmetic().power(key.maskBase(), exponents.get(lane), key.nSquared());
              return masks.get(lane).zero().equals(power)
                  && masks.get(lane).encrypt(ONE).equals(Mask.of(key, power).encrypt(ONE));
            });
  }

  void free() {
    for (SquareModulus.FactorRow[] row : rows) {
      for (SquareModulus.FactorRow part : row) {
        part.free();
      }
    }
  }
}
