package io.blindsum.core.encoder.internal;

import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.internal.GrowingCache;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.scheme.Accumulator;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;

/**
 * Caches an encryption of each digit, and adds r^j ⊙ Enc(digit j). Values come scaled to integers,
 * so fractional digits are the low ones. The cache does not grow with the values. Thread-safe.
 */
public final class FSEnc<C> implements Encoder<C> {
  private final int radix;
  private final List<C> encryptedDigits;

  public FSEnc(AdditiveScheme<C> scheme, int radix) {
    this.radix = RadixDigits.requireRadix(radix);
    this.encryptedDigits =
        new GrowingCache<>(digit -> scheme.encrypt(BigInteger.valueOf(digit))).first(radix);
  }

  @Override
  public void encode(BigInteger value, Accumulator<C> sum) {
    BigInteger place = BigInteger.valueOf(value.signum());
    for (int digit : RadixDigits.of(value, radix)) {
      if (digit != 0) {
        sum.addMultiple(encryptedDigits.get(digit), place);
      }
      place = place.multiply(BigInteger.valueOf(radix));
    }
  }
}
