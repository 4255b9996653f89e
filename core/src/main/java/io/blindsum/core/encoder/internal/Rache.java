package io.blindsum.core.encoder.internal;

import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.internal.GrowingCache;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.scheme.Accumulator;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;

/** Caches Enc(r^j), and adds each one as often as the value's digit j says. Thread-safe. */
public final class Rache<C> implements Encoder<C> {
  private final int radix;
  private final GrowingCache<C> powers;
  private final GrowingCache<C> negatedPowers;

  public Rache(AdditiveScheme<C> scheme, int radix) {
    this.radix = RadixDigits.requireRadix(radix);
    this.powers = new GrowingCache<>(j -> scheme.encrypt(RadixDigits.power(radix, j)));
    this.negatedPowers =
        new GrowingCache<>(j -> scheme.encrypt(RadixDigits.power(radix, j).negate()));
  }

  @Override
  public void encode(BigInteger value, Accumulator<C> sum) {
    int[] digits = RadixDigits.of(value, radix);
    List<C> cache = (value.signum() < 0 ? negatedPowers : powers).first(digits.length);
    for (int j = 0; j < digits.length; j++) {
      for (int times = 0; times < digits[j]; times++) {
        sum.add(cache.get(j));
      }
    }
  }
}
