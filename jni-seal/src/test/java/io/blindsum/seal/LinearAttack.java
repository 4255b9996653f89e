package io.blindsum.seal;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a server can do with a few known rows and no key. It writes a ciphertext as a linear
 * combination of the known ones, by Gaussian elimination modulo the first prime, and takes the same
 * combination of their values.
 */
final class LinearAttack {
  private static final long PRIME = LatticeParameters.CKKS_COMPACT.seal().primes().get(0);

  /** How many residues of the second polynomial are used. A row has its value after them. */
  private static final int WIDTH = 256;

  private final Map<Integer, long[]> rowsByPivot = new LinkedHashMap<>();

  void learn(long[] residues, long value) {
    long[] row = eliminate(residues, value);
    for (int pivot = 0; pivot < WIDTH; pivot++) {
      if (row[pivot] != 0) {
        long inverse =
            BigInteger.valueOf(row[pivot]).modInverse(BigInteger.valueOf(PRIME)).longValueExact();
        rowsByPivot.put(pivot, Arrays.stream(row).map(each -> multiply(each, inverse)).toArray());
        return;
      }
    }
  }

  long guess(long[] residues) {
    return Math.floorMod(-eliminate(residues, 0)[WIDTH], PRIME);
  }

  private long[] eliminate(long[] residues, long value) {
    long[] row = Arrays.copyOfRange(residues, residues.length / 2, residues.length / 2 + WIDTH + 1);
    row[WIDTH] = value;
    rowsByPivot.forEach(
        (pivot, known) -> {
          long factor = row[pivot];
          for (int i = pivot; i <= WIDTH; i++) {
            row[i] = Math.floorMod(row[i] - multiply(factor, known[i]), PRIME);
          }
        });
    return row;
  }

  /** The quotient is off by a few at most, so the wrapped difference is the true one. */
  private static long multiply(long left, long right) {
    long quotient = (long) ((double) left * (double) right / (double) PRIME);
    return Math.floorMod(left * right - quotient * PRIME, PRIME);
  }
}
