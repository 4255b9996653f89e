package io.blindsum.seal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * The layouts of a lattice summand, in which every number has a big-endian lane with spare bits.
 * Adding cells as integers therefore adds lane to lane.
 *
 * <pre>
 * highest coefficient | ... | coefficient 0 | {@link CheckLanes}
 * </pre>
 *
 * A coefficient has a lane for each row of the ciphertext: the first polynomial modulo each prime,
 * then the second. Decrypting a coefficient takes all of the second polynomial but only that one
 * coefficient of the first, so a layout may leave the higher ones of the first out. The
 * coefficients that hold digits come last, so a mask's digest can be computed up to them in
 * advance. Offsets count from the start of the summand.
 */
enum Lanes {
  /** A whole ciphertext of degree 4096, with 44-bit residues in 64-bit lanes. */
  WIDE(4096, 2, 8, 4096, 64, (1 << 20) - 1),

  /** Degree 2048, with 54-bit residues in 72-bit lanes. Noise limits a sum before the lanes do. */
  COMPACT(2048, 1, 9, 80, 40, 25_000);

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** How many of the lowest coefficients can be decrypted. */
  final int kept;

  /** How many coefficients a stored integer may use. The other kept ones are its check. */
  final int digits;

  /**
   * Whether the check is a second copy of the digits, as opposed to zeros. With two primes, a
   * damaged digit shows in their residues, which then disagree. With one, only a copy can show it.
   */
  final boolean repeatsDigits;

  /** How many cells one sum may cover. */
  final int mostCells;

  private final int degree;
  private final int primes;
  private final int laneLength;

  Lanes(int degree, int primes, int laneLength, int kept, int digits, int mostCells) {
    this.degree = degree;
    this.primes = primes;
    this.laneLength = laneLength;
    this.kept = kept;
    this.digits = digits;
    this.repeatsDigits = primes == 1;
    this.mostCells = mostCells;
  }

  /** Returns the length of the summand and its trailer. */
  int length() {
    return checksOffset() + CheckLanes.LENGTH;
  }

  int checksOffset() {
    return lengthOfLowest(degree);
  }

  /** Returns where the lanes of the coefficients that hold digits start. */
  int digitsOffset() {
    return checksOffset() - lengthOfLowest(repeatsDigits ? kept : digits);
  }

  /** Returns how many residues the whole ciphertext has. */
  int residueCount() {
    return 2 * primes * degree;
  }

  /** Returns where the last eight bytes of a lane lie, which is all that one cell uses of it. */
  int offset(int row, int coefficient) {
    int lanesAfter = 2 * primes - 1 - row;
    return checksOffset() - lengthOfLowest(coefficient) - lanesAfter * laneLength - Long.BYTES;
  }

  /** Writes a ciphertext's residues into the lanes that start at an offset. */
  void pack(long[] residues, byte[] bytes, int start) {
    for (int row = 0; row < 2 * primes; row++) {
      for (int i = 0; i < lanesIn(row); i++) {
        WORD.set(bytes, start + offset(row, i), residues[row * degree + i]);
      }
    }
  }

  /** Reads one cell's lanes into an array and returns it. What was left out reads as zero. */
  long[] unpack(byte[] bytes, int start, long[] residues) {
    for (int row = 0; row < 2 * primes; row++) {
      for (int i = 0; i < lanesIn(row); i++) {
        residues[row * degree + i] = (long) WORD.get(bytes, start + offset(row, i));
      }
      Arrays.fill(residues, row * degree + lanesIn(row), (row + 1) * degree, 0);
    }
    return residues;
  }

  /** Reads the lanes of a sum, which may use all their bits, and reduces each modulo its prime. */
  long[] unpackSum(byte[] bytes, int start, List<Long> moduli) {
    long[] residues = unpack(bytes, start, new long[residueCount()]);
    for (int row = 0; row < 2 * primes; row++) {
      long prime = moduli.get(row % primes);
      long twoToThe64 = Long.remainderUnsigned(-prime, prime);
      for (int i = 0; i < lanesIn(row); i++) {
        long low = Long.remainderUnsigned(residues[row * degree + i], prime);
        int high =
            laneLength == Long.BYTES ? 0 : Byte.toUnsignedInt(bytes[start + offset(row, i) - 1]);
        residues[row * degree + i] = (high * twoToThe64 + low) % prime;
      }
    }
    return residues;
  }

  private int lanesIn(int row) {
    return row < primes ? kept : degree;
  }

  private int lengthOfLowest(int coefficients) {
    return (coefficients + Math.min(coefficients, kept)) * primes * laneLength;
  }
}
