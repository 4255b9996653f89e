package io.blindsum.core.symmetria;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The ids in a ciphertext, each with the number of times that it was added. Immutable.
 *
 * <p>Only the places where that number changes are kept, so a run costs what one id does. They lie
 * in sorted blocks, each less than half the size of the one before. A union merges only blocks of
 * like size, so n additions in any order move each entry O(log n) times.
 */
final class IdWeights {
  static final IdWeights NONE = new IdWeights(List.of());

  record Id(long high, long low) implements Comparable<Id> {
    @Override
    public int compareTo(Id other) {
      return high != other.high
          ? Long.compareUnsigned(high, other.high)
          : Long.compareUnsigned(low, other.low);
    }
  }

  /** From this id on, the weight is greater by {@code change}. */
  private record WeightChange(Id id, BigInteger change) {}

  /** Receives a run of ids that share a weight other than zero. */
  interface RunVisitor {
    void visit(Id first, long length, BigInteger weight);
  }

  private final List<List<WeightChange>> blocks;

  private IdWeights(List<List<WeightChange>> blocks) {
    this.blocks = blocks;
  }

  static IdWeights of(Id id) {
    WeightChange end = new WeightChange(new Id(id.high(), id.low() + 1), BigInteger.ONE.negate());
    return new IdWeights(List.of(List.of(new WeightChange(id, BigInteger.ONE), end)));
  }

  IdWeights plus(IdWeights other) {
    List<List<WeightChange>> all = new ArrayList<>(blocks);
    all.addAll(other.blocks);
    all.sort(Comparator.comparingInt(block -> -block.size()));
    List<List<WeightChange>> kept = new ArrayList<>();
    for (List<WeightChange> block : all) {
      List<WeightChange> merged = block;
      while (!kept.isEmpty() && kept.get(kept.size() - 1).size() <= 2 * merged.size()) {
        merged = merge(kept.remove(kept.size() - 1), merged);
      }
      if (!merged.isEmpty()) {
        kept.add(merged);
      }
    }
    return new IdWeights(kept);
  }

  IdWeights times(BigInteger factor) {
    if (factor.signum() == 0) {
      return NONE;
    }
    List<WeightChange> scaled = new ArrayList<>();
    for (WeightChange step : steps()) {
      scaled.add(new WeightChange(step.id(), step.change().multiply(factor)));
    }
    return new IdWeights(List.of(scaled));
  }

  void forEachRun(RunVisitor visitor) {
    List<WeightChange> steps = steps();
    BigInteger weight = BigInteger.ZERO;
    for (int i = 0; i + 1 < steps.size(); i++) {
      Id first = steps.get(i).id();
      weight = weight.add(steps.get(i).change());
      if (weight.signum() != 0) {
        visitor.visit(first, steps.get(i + 1).id().low() - first.low(), weight);
      }
    }
  }

  private List<WeightChange> steps() {
    List<WeightChange> steps = List.of();
    for (int i = blocks.size() - 1; i >= 0; i--) {
      steps = merge(blocks.get(i), steps);
    }
    return steps;
  }

  private static List<WeightChange> merge(List<WeightChange> left, List<WeightChange> right) {
    List<WeightChange> merged = new ArrayList<>(left.size() + right.size());
    int i = 0;
    int j = 0;
    while (i < left.size() && j < right.size()) {
      int order = left.get(i).id().compareTo(right.get(j).id());
      if (order != 0) {
        merged.add(order < 0 ? left.get(i++) : right.get(j++));
        continue;
      }
      BigInteger change = left.get(i).change().add(right.get(j).change());
      if (change.signum() != 0) {
        merged.add(new WeightChange(left.get(i).id(), change));
      }
      i++;
      j++;
    }
    merged.addAll(left.subList(i, left.size()));
    merged.addAll(right.subList(j, right.size()));
    return merged;
  }
}
