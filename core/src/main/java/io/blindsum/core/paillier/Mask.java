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

  /** Neither number need be reduced. */
  Mask(BigInteger zero, BigInteger unit, BigInteger nSquared) {
    this.zero = zero;
    this.unit = unit;
    this.nSquared = nSquared;
  }

  static Mask of(PaillierKey key, BigInteger zero) {
    BigInteger unit = key.arithmetic().remainder(zero, key.n()).multiply(key.n());
    return new Mask(zero, unit, key.nSquared());
  }

  BigInteger zero() {
    return zero.mod(nSquared);
  }

  BigInteger encrypt(BigInteger value) {
    return unit.multiply(value).add(zero).mod(nSquared);
  }
}
