package io.blindsum.core.encoder.insecure;

import io.blindsum.core.internal.GrowingCache;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.internal.RandomChoices;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/**
 * ASEnc as published. <b>Insecure:</b> ciphertexts repeat, and all are linear combinations of the
 * cache.
 */
public final class InsecureASEnc<C> implements InsecureEncryptor<C> {
  private final AdditiveScheme<C> scheme;
  private final int radix;
  private final int copies;
  private final int cachedDigits;
  private final GrowingCache<SignedEntry<C>> powers;

  /** Caches {@code cachedDigits} powers at once, and more if a value needs them. */
  public InsecureASEnc(AdditiveScheme<C> scheme, int radix, int cachedDigits) {
    this.scheme = scheme;
    this.radix = RadixDigits.requireRadix(radix);
    this.copies = 2 * radix;
    this.cachedDigits = cachedDigits;
    this.powers =
        new GrowingCache<>(i -> SignedEntry.of(scheme, RadixDigits.power(radix, i / (2 * radix))));
    powers.first(cachedDigits * copies);
  }

  @Override
  public C encrypt(BigInteger value) {
    int[] digits = RadixDigits.of(value, radix);
    digits = Arrays.copyOf(digits, Math.max(digits.length, cachedDigits));
    List<SignedEntry<C>> cache = powers.first(digits.length * copies);
    AdditiveScheme.Sum<C> sum = scheme.newSum();
    RandomChoices coins = new RandomChoices();
    for (int j = 0; j < digits.length; j++) {
      List<SignedEntry<C>> choices = cache.subList(j * copies, (j + 1) * copies);
      for (int times = 0; times < digits[j]; times++) {
        sum.add(choices.get(coins.nextInt(copies)).withSignOf(value));
      }
      if (digits[j] == 0) {
        int added = coins.nextInt(copies);
        sum.add(choices.get(added).plus());
        sum.add(choices.get((added + coins.nextInt(1, copies)) % copies).minus());
      }
    }
    return sum.result();
  }
}
