package io.blindsum.privatequery.internal.plan;

import java.math.BigInteger;
import java.util.List;

/**
 * Splits numbers into digits so small that their sums cannot overflow a slot. A digit has its
 * number's sign. Each digit of each measure is a <i>channel</i>, summed on its own. Immutable.
 *
 * @param counts the number of digits of each measure
 */
public record SlotDigits(int bits, List<Integer> counts) {
  public static final int MOST_CHANNELS = 512;

  /** Gives each measure enough digits for numbers of so many bits. */
  public static SlotDigits covering(int bits, List<Integer> widths) {
    return new SlotDigits(bits, widths.stream().map(width -> Sizes.parts(width, bits)).toList());
  }

  public int channels() {
    return firstChannel(counts.size());
  }

  public int firstChannel(int measure) {
    return counts.subList(0, measure).stream().mapToInt(Integer::intValue).sum();
  }

  /** Returns a digit, counting from the lowest. */
  public long digit(BigInteger number, int place) {
    return number.signum() * (number.abs().shiftRight(place * bits).longValue() & ~(-1L << bits));
  }

  /** Returns each measure's sum, given each channel's. */
  public BigInteger[] join(BigInteger[] channels) {
    BigInteger[] sums = new BigInteger[counts.size()];
    int channel = 0;
    for (int measure = 0; measure < sums.length; measure++) {
      sums[measure] = BigInteger.ZERO;
      for (int place = 0; place < counts.get(measure); place++) {
        sums[measure] = sums[measure].add(channels[channel++].shiftLeft(place * bits));
      }
    }
    return sums;
  }
}
