package io.blindsum.privatequery.internal.plan;

import java.math.BigInteger;
import java.util.Arrays;

/** Adds up decrypted partial sums by group and channel, without overflow. Not thread-safe. */
final class GroupTotals {
  private final SlotDigits digits;
  private final BigInteger[][] totals;

  public GroupTotals(int groups, SlotDigits digits) {
    this.digits = digits;
    totals = new BigInteger[groups][digits.channels()];
    for (BigInteger[] channels : totals) {
      Arrays.fill(channels, BigInteger.ZERO);
    }
  }

  public void add(int group, int channel, long part) {
    totals[group][channel] = totals[group][channel].add(BigInteger.valueOf(part));
  }

  /** The sums by group and then by measure. */
  public BigInteger[][] sums() {
    return Arrays.stream(totals).map(digits::join).toArray(BigInteger[][]::new);
  }
}
