package io.blindsum.seal;

import io.blindsum.seal.internal.SealParameters;

/**
 * Linear arithmetic on polynomials modulo X^degree + 1, held as one row of residues for each prime.
 * It is the arithmetic that the server does on cells, and needs neither a key nor native memory.
 * Immutable. Each method changes its first argument in place.
 */
final class Residues {
  private final int degree;
  private final long[] primes;

  Residues(SealParameters parameters) {
    degree = parameters.degree();
    primes = parameters.primes().stream().mapToLong(Long::longValue).toArray();
  }

  /** Returns how many residues can be added up, or subtracted, before a long could overflow. */
  long capacity() {
    return Long.MAX_VALUE / Long.highestOneBit(primes[0]) / 2;
  }

  /** Adds digit·X^shift times a term, without reducing. A plaintext term is half as long. */
  void addShifted(long[] total, long[] term, long digit, int shift) {
    if (digit == 1 && shift == 0) {
      // The commonest case, in a form that the compiler vectorises.
      for (int i = 0; i < term.length; i++) {
        total[i] += term[i];
      }
      return;
    }
    for (int row = 0; row < term.length; row += degree) {
      int wrap = row + degree - shift;
      for (int i = row; i < wrap; i++) {
        total[i + shift] += digit * term[i];
      }
      for (int i = 0; i < shift; i++) {
        total[row + i] -= digit * term[wrap + i];
      }
    }
  }

  /** Adds digits times 2^scaleBits to the first polynomial, which must be reduced and stays so. */
  void addDigits(long[] residues, long[] digits, int scaleBits) {
    for (int p = 0; p < primes.length; p++) {
      long scale = shiftLeft(1, scaleBits, primes[p]);
      for (int i = 0; i < digits.length; i++) {
        int index = p * degree + i;
        residues[index] = Math.floorMod(residues[index] + digits[i] * scale, primes[p]);
      }
    }
  }

  /** Brings every number into the range from zero up to its prime. */
  void reduce(long[] total) {
    for (int row = 0; row < total.length; row += degree) {
      long prime = primeOf(row);
      for (int i = row; i < row + degree; i++) {
        long remainder = total[i] % prime;
        total[i] = remainder + ((remainder >> 63) & prime);
      }
    }
  }

  /** Multiplies reduced residues by 2^bits. */
  void shiftLeft(long[] residues, int bits) {
    for (int i = 0; i < residues.length; i++) {
      residues[i] = shiftLeft(residues[i], bits, primeOf(i));
    }
  }

  /** Goes a byte at a time, so that nothing overflows. */
  private static long shiftLeft(long residue, int bits, long prime) {
    long shifted = residue;
    for (int left = bits; left > 0; left -= Byte.SIZE) {
      shifted = (shifted << Math.min(left, Byte.SIZE)) % prime;
    }
    return shifted;
  }

  private long primeOf(int index) {
    return primes[index / degree % primes.length];
  }
}
