package io.blindsum.core.paillier;

import java.math.BigInteger;

/**
 * An encryption of zero, and what a unit of plaintext adds to it: c·(1 + m·n) is c + m·(c·n). The
 * long arithmetic is therefore done before the value is known. Immutable.
 */
final class Mask {
  private final BigInteger zero;
  private final BigInteger unit;
  private final BigInteger nSquared;

  Mask(PaillierKey key, BigInteger zero) {
    this.zero = zero;
    this.unit = key.arithmetic().remainder(zero, key.n()).multiply(key.n());
    this.nSquared = key.nSquared();
  }

  BigInteger zero() {
    return zero;
  }

  BigInteger encrypt(BigInteger value) {
    return unit.multiply(value).add(zero).mod(nSquared);
  }
}
