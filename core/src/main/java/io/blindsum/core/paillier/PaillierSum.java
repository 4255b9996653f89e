package io.blindsum.core.paillier;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;

/** A product of ciphertexts, and so a sum of their values. Not thread-safe. */
final class PaillierSum implements AdditiveScheme.Sum<PaillierCiphertext> {
  private final PaillierKey key;
  private List<SquareModulus.Product> terms = List.of();
  private BigInteger multiples = BigInteger.ONE;
  private BigInteger plain = BigInteger.ZERO;

  PaillierSum(PaillierKey key) {
    this.key = key;
  }

  @Override
  public void add(PaillierCiphertext term) {
    if (terms.isEmpty()) {
      terms = key.parts().stream().map(part -> part.products().newProduct()).toList();
    }
    try {
      List<SquareModulus.FactorRow> factors = term.factors(key);
      for (int i = 0; i < terms.size(); i++) {
        terms.get(i).multiply(factors.get(i), 0);
      }
    } catch (ArithmeticException e) {
      throw notCiphertext();
    }
  }

  @Override
  public void addMultiple(PaillierCiphertext term, BigInteger factor) {
    if (factor.equals(BigInteger.ONE)) {
      add(term);
      return;
    }
    BigArithmetic arithmetic = key.arithmetic();
    try {
      BigInteger base =
          factor.signum() < 0 ? arithmetic.inverse(term.value(), key.nSquared()) : term.value();
      multiples = times(multiples, arithmetic.power(base, factor.abs(), key.nSquared()));
    } catch (ArithmeticException e) {
      throw notCiphertext();
    }
  }

  @Override
  public void addPlain(BigInteger value) {
    plain = plain.add(value);
  }

  @Override
  public PaillierCiphertext result() {
    return new PaillierCiphertext(under(Mask.of(key, BigInteger.ONE)));
  }

  /** The total times a mask. */
  BigInteger under(Mask mask) {
    BigInteger total = times(mask.encrypt(plain), multiples);
    return terms.isEmpty() ? total : times(total, key.join(part -> terms.get(part).finish()));
  }

  private BigInteger times(BigInteger left, BigInteger right) {
    return right.equals(BigInteger.ONE) ? left : left.multiply(right).mod(key.nSquared());
  }

  private static BlindsumException notCiphertext() {
    return new BlindsumException("This number is not a ciphertext under this Paillier key");
  }
}
