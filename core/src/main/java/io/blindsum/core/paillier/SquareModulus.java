package io.blindsum.core.paillier;

import java.math.BigInteger;
import java.util.List;

/**
 * Products modulo m², where m is p, q or n, of factors that are known in advance.
 *
 * <p>A factor is stored as a·(1 + b·m), with a and b below m. The brackets multiply by adding their
 * b's. That leaves a step one product and one division by a factor of half m²'s length, which is
 * half the work.
 */
interface SquareModulus {
  /** Entry d is the first factor, times each of the others whose bit is set in d. */
  FactorRow subsets(Factor first, List<Factor> others);

  /** Takes what {@link FactorRow#toBytes} gave. */
  FactorRow load(byte[] bytes);

  /** Starts at 1. */
  Product newProduct();

  /** The number a·(1 + b·m), with the inverse of a modulo m. */
  record Factor(BigInteger a, BigInteger b, BigInteger inverseOfA) {
    static final Factor ONE = new Factor(BigInteger.ONE, BigInteger.ZERO, BigInteger.ONE);

    static Factor of(BigInteger number, BigInteger root, BigArithmetic arithmetic) {
      BigInteger[] digits = number.divideAndRemainder(root);
      BigInteger inverse = arithmetic.inverse(digits[1], root);
      return new Factor(digits[1], digits[0].multiply(inverse).mod(root), inverse);
    }

    /** The a's multiply to u + v·m, which is u·(1 + (v/u)·m). */
    Factor times(Factor other, BigInteger root) {
      BigInteger[] digits = a.multiply(other.a).divideAndRemainder(root);
      BigInteger inverse = inverseOfA.multiply(other.inverseOfA).mod(root);
      return new Factor(
          digits[1], digits[0].multiply(inverse).add(b).add(other.b).mod(root), inverse);
    }

    @Override
    public String toString() {
      return "Factor";
    }
  }

  /** Immutable factors. A row that is not closed is freed by the garbage collector. */
  interface FactorRow {
    /** Each factor's a and b, as little-endian numbers of m's length. */
    byte[] toBytes();

    /** Nothing may use the row afterwards. */
    default void free() {}
  }

  /** Not thread-safe. */
  interface Product {
    /** How often one product may be squared, since its sum of b's is reduced only at the end. */
    int MOST_SQUARINGS = 15;

    void multiply(FactorRow row, int index);

    void square();

    /** Draws an entry into the processor's cache, ahead of {@link #multiply}. */
    default void prefetch(FactorRow row, int index) {}

    /** The product modulo m². Call it once, last. */
    BigInteger finish();
  }
}
