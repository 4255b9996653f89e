package io.blindsum.core.encoder.insecure;

import io.blindsum.core.internal.GrowingCache;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.internal.RandomChoices;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;

/**
 * Rache as published. <b>Insecure:</b> a value has few ciphertexts, all linear combinations of the
 * cache.
 */
public final class InsecureRache<C> implements InsecureEncryptor<C> {
  private final AdditiveScheme<C> scheme;
  private final int radix;
  private final int cachedDigits;
  private final C zero;
  private final GrowingCache<SignedEntry<C>> powers;

  /** Caches {@code cachedDigits} powers at once, and more if a value needs them. */
  public InsecureRache(AdditiveScheme<C> scheme, int radix, int cachedDigits) {
    this.scheme = scheme;
    this.radix = RadixDigits.requireRadix(radix);
    this.cachedDigits = cachedDigits;
    this.zero = scheme.encrypt(BigInteger.ZERO);
    this.powers = new GrowingCache<>(j -> SignedEntry.of(scheme, RadixDigits.power(radix, j)));
    powers.first(cachedDigits);
  }

  @Override
  public C encrypt(BigInteger value) {
    int[] digits = RadixDigits.of(value, radix);
    List<SignedEntry<C>> cache = powers.first(digits.length);
    AdditiveScheme.Sum<C> sum = scheme.newSum();
    for (int j = 0; j < digits.length; j++) {
      for (int times = 0; times < digits[j]; times++) {
        sum.add(cache.get(j).withSignOf(value));
      }
    }
    RandomChoices coins = new RandomChoices();
    if (coins.nextBoolean()) {
      sum.add(zero);
    }
    for (int j = 1; j < Math.max(cachedDigits, digits.length); j++) {
      if (coins.nextBoolean()) {
        sum.add(cache.get(j).plus());
        for (int times = 0; times < radix; times++) {
          sum.add(cache.get(j - 1).minus());
        }
      }
    }
    return sum.result();
  }
}
