package io.blindsum.seal;

import io.blindsum.seal.internal.SealParameters;

/**
 * Linear arithmetic on polynomials modulo X^degree + 1, held as one row of residues for each prime.
 * It is the arithmetic that the server does on cells, and needs neither a key nor native memory.
 * Immutable. Methods return a new array unless they say otherwise.
 */
final class Residues {
  /** How many products of a digit and a 54-bit residue fit in a long, rounded down. */
  private static final int TERMS_PER_REDUCTION = 32;

  private final int degree;
  private final long[] primes;

  Residues(SealParameters parameters) {
    degree = parameters.degree();
    primes = parameters.primes().stream().mapToLong(Long::longValue).toArray();
  }

  /** Returns the prime of the residue at an index. */
  long primeAt(int index) {
    return primes[index / degree % primes.length];
  }

  /** Adds {@code right}, which may be a plaintext and so half as long, to {@code left} in place. */
  long[] addInPlace(long[] left, long[] right) {
    for (int row = 0; row < right.length; row += degree) {
      long prime = primeAt(row);
      for (int i = row; i < row + degree; i++) {
        long sum = left[i] + right[i] - prime;
        left[i] = sum + ((sum >> 63) & prime);
      }
    }
    return left;
  }

  /** Adds digits times 2^scaleBits to the first polynomial, in place. */
  long[] addDigitsInPlace(long[] residues, int[] digits, int scaleBits) {
    for (int row = 0; row < primes.length * degree; row += degree) {
      for (int i = 0; i < digits.length; i++) {
        residues[row + i] =
            Math.floorMod(residues[row + i] + ((long) digits[i] << scaleBits), primeAt(row));
      }
    }
    return residues;
  }

  /** Multiplies by the polynomial that has these decimal digits as its coefficients. */
  long[] multiply(long[] residues, int[] digits) {
    long[] product = new long[residues.length];
    for (int row = 0; row < residues.length; row += degree) {
      int terms = 0;
      for (int shift = 0; shift < digits.length; shift++) {
        if (digits[shift] != 0) {
          addShifted(product, residues, row, digits[shift], shift);
          if (++terms % TERMS_PER_REDUCTION == 0) {
            reduce(product, row);
          }
        }
      }
      reduce(product, row);
    }
    return product;
  }

  /** Multiplies by 2^bits, a byte at a time so that nothing overflows. */
  long[] shiftLeft(long[] residues, int bits) {
    long[] shifted = residues.clone();
    for (int left = bits; left > 0; left -= Byte.SIZE) {
      for (int i = 0; i < shifted.length; i++) {
        shifted[i] = (shifted[i] << Math.min(left, Byte.SIZE)) % primeAt(i);
      }
    }
    return shifted;
  }

  private void addShifted(long[] product, long[] residues, int row, long digit, int shift) {
    int wrap = row + degree - shift;
    for (int i = row; i < wrap; i++) {
      product[i + shift] += digit * residues[i];
    }
    for (int i = 0; i < shift; i++) {
      product[row + i] -= digit * residues[wrap + i];
    }
  }

  private void reduce(long[] product, int row) {
    long prime = primeAt(row);
    for (int i = row; i < row + degree; i++) {
      // A power of ten only moves residues, so it gets by without a division.
      long value = Math.abs(product[i]) < prime ? product[i] : product[i] % prime;
      product[i] = value + ((value >> 63) & prime);
    }
  }
}
