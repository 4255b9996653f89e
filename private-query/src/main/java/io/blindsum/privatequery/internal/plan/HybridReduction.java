package io.blindsum.privatequery.internal.plan;

import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvPlaintext;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/**
 * Packs the sums of many ciphertexts into one, so that the slots which are {@code i} modulo the
 * span add up to the sum of item {@code i}. The analyst adds those slots. Thread-safe.
 *
 * <p>The first steps merge two ciphertexts while halving each, at one rotation and one mask for the
 * pair. Every such step spends noise, so after {@code merges} of them the ciphertexts that remain
 * are each folded on themselves, masked once and added.
 */
final class HybridReduction {
  /** A slot then adds up at most this many octal digits, which is far from wrapping round. */
  static final int MOST_ITEMS = 4096;

  private final BfvEvaluator evaluator;
  private final WorkMeter meter;
  private final int slots;
  private final int level;
  private final int span;
  private final int merges;
  private final List<BfvPlaintext> evenMasks;

  HybridReduction(
      BfvEvaluator evaluator, WorkMeter meter, int slots, int level, int span, int mostMerges) {
    this.evaluator = evaluator;
    this.meter = meter;
    this.slots = slots;
    this.level = level;
    this.span = span;
    this.merges = Math.min(mostMerges, Sizes.log2(span));
    this.evenMasks = ParallelTasks.map(merges, step -> mask(slot -> ((slot >> step) & 1) == 0));
  }

  /** The distance between the slots of one item, when there are so many items in all. */
  static int span(long items) {
    return 1 << Sizes.log2(Math.min(items, MOST_ITEMS));
  }

  /** Reduces the items from 0 up to the span. An empty one is zero. */
  BfvCiphertext reduce(IntFunction<Optional<BfvCiphertext>> items) {
    return gather(items, 0, Sizes.log2(span)).orElseGet(() -> evaluator.zero(level));
  }

  /** Returns the 2^steps items from {@code first} on, each in its own slots. */
  private Optional<BfvCiphertext> gather(
      IntFunction<Optional<BfvCiphertext>> items, int first, int steps) {
    Optional<BfvCiphertext> result;
    if (steps == 0) {
      result = items.apply(first);
    } else {
      List<Optional<BfvCiphertext>> halves =
          ParallelTasks.map(2, half -> gather(items, first + (half << (steps - 1)), steps - 1));
      result =
          steps > merges
              ? halves.stream().flatMap(Optional::stream).reduce(evaluator::add)
              : merge(halves.get(0), halves.get(1), steps - 1);
    }
    return steps == merges && (1 << merges) < span
        ? result.map(merged -> fold(merged, first))
        : result;
  }

  private Optional<BfvCiphertext> merge(
      Optional<BfvCiphertext> evenItems, Optional<BfvCiphertext> oddItems, int step) {
    if (evenItems.isEmpty() && oddItems.isEmpty()) {
      return Optional.empty();
    }
    BfvCiphertext even = evenItems.orElseGet(() -> evaluator.zero(level));
    BfvCiphertext odd = oddItems.orElseGet(() -> evaluator.zero(level));
    BfvCiphertext swap = evaluator.multiply(evaluator.subtract(even, odd), evenMasks.get(step));
    BfvCiphertext staying = evaluator.add(odd, swap);
    BfvCiphertext moving = evaluator.subtract(even, swap);
    return Optional.of(evaluator.add(staying, evaluator.rotate(moving, 1 << step)));
  }

  private BfvCiphertext fold(BfvCiphertext merged, int first) {
    BfvCiphertext sum = evaluator.toCoefficients(merged);
    for (int stride = 1 << merges; stride < span; stride *= 2) {
      sum = evaluator.add(sum, evaluator.rotate(sum, stride));
    }
    return evaluator.multiply(sum, mask(slot -> (slot % span) >> merges == first >> merges));
  }

  private BfvPlaintext mask(IntPredicate selected) {
    long[] mask = new long[slots];
    Arrays.setAll(mask, slot -> selected.test(slot) ? 1 : 0);
    meter.count(WorkUnit.ENCODING, 1);
    return evaluator.encode(mask, level);
  }
}
