package io.blindsum.core.encoder.insecure;

import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.internal.RandomChoices;
import io.blindsum.core.internal.Ring;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/**
 * FSEnc as published: each digit is Enc(salt) ⊕ Enc(digit - salt), both popped from rings that
 * daemon threads refill. <b>Insecure:</b> the result is not refreshed, so it shows how it was made,
 * such as the value's number of digits in a Symmetria id list.
 */
public final class InsecureFSEnc<C> implements InsecureEncryptor<C> {
  private final AdditiveScheme<C> scheme;
  private final int radix;
  private final List<Ring<C>> rings;

  /** Keeps a ring of {@code ringLength} encryptions for each digit. */
  public InsecureFSEnc(AdditiveScheme<C> scheme, int radix, int ringLength) {
    this.scheme = scheme;
    this.radix = RadixDigits.requireRadix(radix);
    this.rings =
        IntStream.range(0, radix)
            .mapToObj(
                digit ->
                    new Ring<>(
                        "fsenc-" + digit,
                        ringLength,
                        1,
                        () -> scheme.encrypt(BigInteger.valueOf(digit))))
            .toList();
  }

  /** Does the paper's offline work now: fills every ring, on all cores. */
  public void fillRings() {
    rings.parallelStream().forEach(Ring::fill);
  }

  @Override
  public C encrypt(BigInteger value) {
    int[] digits = value.signum() == 0 ? new int[1] : RadixDigits.of(value, radix);
    BigInteger place = BigInteger.valueOf(value.signum() < 0 ? -1 : 1);
    AdditiveScheme.Sum<C> sum = scheme.newSum();
    RandomChoices coins = new RandomChoices();
    for (int digit : digits) {
      int salt = coins.nextInt(digit + 1);
      sum.addMultiple(scheme.add(rings.get(salt).take(), rings.get(digit - salt).take()), place);
      place = place.multiply(BigInteger.valueOf(radix));
    }
    return sum.result();
  }

  @Override
  public void close() {
    rings.forEach(Ring::close);
  }
}
