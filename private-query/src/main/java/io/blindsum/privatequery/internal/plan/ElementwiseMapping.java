package io.blindsum.privatequery.internal.plan;

import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvPlaintext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The paper's Algorithm 1, for one mapping and several chunks. The mapping repeats through its
 * ciphertext, so one of its rotations has the right truth in any given slot: a public mask picks
 * those slots from each rotation, and the masked rotations add up to the indicators. Each rotation
 * is made once and serves every chunk.
 *
 * <p>The rotations are divided into segments. Thread-safe: segments may run at the same time.
 */
final class ElementwiseMapping {
  static final int SEGMENT = 64;

  /** So many rotations are held at once, and meet their masks in one call. */
  static final int WINDOW = 8;

  /** Unpacks the ciphertext, which only a running segment holds. */
  private final Supplier<BfvCiphertext> mapping;

  private final int level;
  private final BfvEvaluator evaluator;
  private final WorkMeter meter;

  /** For each chunk and slot, the rotation that has the slot's truth, or -1. */
  private final List<short[]> shifts = new ArrayList<>();

  private final BitSet needed = new BitSet();
  private final BfvCiphertext[] indicators;

  /** Takes the index that each slot of each chunk looks up. */
  ElementwiseMapping(
      Supplier<BfvCiphertext> mapping,
      int period,
      List<int[]> indices,
      int level,
      BfvEvaluator evaluator,
      WorkMeter meter) {
    this.mapping = mapping;
    this.level = level;
    this.evaluator = evaluator;
    this.meter = meter;
    for (int[] chunk : indices) {
      short[] shift = new short[chunk.length];
      for (int slot = 0; slot < chunk.length; slot++) {
        shift[slot] = -1;
        if (chunk[slot] != Mapping.NONE) {
          shift[slot] = (short) ((chunk[slot] - slot) & (period - 1));
          needed.set(shift[slot]);
        }
      }
      shifts.add(shift);
    }
    indicators = new BfvCiphertext[indices.size()];
    Arrays.fill(indicators, evaluator.zero(level));
  }

  static int segments(int period) {
    return Sizes.parts(period, SEGMENT);
  }

  /** Makes only the rotations that some slot needs, which public data alone decides. */
  void runSegment(int segment) {
    int[] wanted = needed.stream().filter(shift -> shift / SEGMENT == segment).toArray();
    BfvCiphertext rotated = mapping.get();
    int reached = 0;
    for (int first = 0; first < wanted.length; first += WINDOW) {
      Map<Integer, BfvCiphertext> window = new TreeMap<>();
      for (int index = first; index < Math.min(wanted.length, first + WINDOW); index++) {
        rotated = evaluator.rotate(rotated, wanted[index] - reached);
        reached = wanted[index];
        window.put(reached, evaluator.toNtt(rotated));
      }
      for (int chunk = 0; chunk < shifts.size(); chunk++) {
        select(chunk, window);
      }
    }
  }

  /** The chunk's indicators, once every segment has run. */
  synchronized BfvCiphertext indicators(int chunk) {
    return indicators[chunk];
  }

  private void select(int chunk, Map<Integer, BfvCiphertext> window) {
    short[] wanted = shifts.get(chunk);
    List<BfvCiphertext> rotations = new ArrayList<>();
    List<BfvPlaintext> masks = new ArrayList<>();
    for (Map.Entry<Integer, BfvCiphertext> rotation : window.entrySet()) {
      int shift = rotation.getKey();
      long[] mask = new long[wanted.length];
      long selected = 0;
      for (int slot = 0; slot < mask.length; slot++) {
        mask[slot] = wanted[slot] == shift ? 1 : 0;
        selected += mask[slot];
      }
      if (selected > 0) {
        rotations.add(rotation.getValue());
        meter.count(WorkUnit.ENCODING, 1);
        masks.add(evaluator.encode(mask, level));
      }
    }
    if (!masks.isEmpty()) {
      add(chunk, evaluator.dot(rotations, masks));
    }
  }

  private synchronized void add(int chunk, BfvCiphertext part) {
    indicators[chunk] = evaluator.add(indicators[chunk], part);
  }
}
