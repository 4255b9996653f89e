package io.blindsum.core.encoder.internal;

import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.internal.GrowingCache;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.internal.RandomChoices;
import io.blindsum.core.scheme.Accumulator;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;

/**
 * Caches 2r different encryptions of each r^j, and adds a randomly chosen one as often as the
 * value's digit j says. Thread-safe.
 */
public final class ASEnc<C> implements Encoder<C> {
  private final int radix;
  private final int copies;
  private final GrowingCache<C> powers;
  private final GrowingCache<C> negatedPowers;

  public ASEnc(AdditiveScheme<C> scheme, int radix) {
    this.radix = RadixDigits.requireRadix(radix);
    this.copies = 2 * radix;
    this.powers =
        new GrowingCache<>(i -> scheme.encrypt(RadixDigits.power(radix, i / (2 * radix))));
    this.negatedPowers =
        new GrowingCache<>(i -> scheme.encrypt(RadixDigits.power(radix, i / (2 * radix)).negate()));
  }

  @Override
  public void encode(BigInteger value, Accumulator<C> sum) {
    int[] digits = RadixDigits.of(value, radix);
    List<C> cache = (value.signum() < 0 ? negatedPowers : powers).first(digits.length * copies);
    RandomChoices coins = new RandomChoices();
    for (int j = 0; j < digits.length; j++) {
      for (int times = 0; times < digits[j]; times++) {
        sum.add(cache.get(j * copies + coins.nextInt(copies)));
      }
    }
  }
}
