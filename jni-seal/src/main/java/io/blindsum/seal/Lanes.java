package io.blindsum.seal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The layout of a lattice summand, in which every number has a big-endian lane with 20 spare bits.
 * Adding cells as integers therefore adds lane to lane.
 *
 * <pre>
 * coefficient 4095 | ... | coefficient 0 | count | h | h² | carry | residue
 * </pre>
 *
 * A coefficient has four 8-byte lanes: the first polynomial modulo each prime, then the second. The
 * coefficients that hold digits come last, so a mask's digest can be computed up to them in
 * advance. Offsets count from the start of the summand.
 */
final class Lanes {
  static final int MOST_CELLS = (1 << 20) - 1;

  /** How many coefficients a stored integer may use. The others must decrypt to zero. */
  static final int DIGITS = 64;

  static final int DEGREE = 4096;
  static final int ROWS = 4;
  static final int COEFFICIENT_LENGTH = ROWS * Long.BYTES;

  static final int FIRST_DIGIT_LANE = (DEGREE - DIGITS) * COEFFICIENT_LENGTH;
  static final int COUNT = DEGREE * COEFFICIENT_LENGTH;
  static final int H = COUNT + Long.BYTES;
  static final int H_SQUARED = H + 24;

  /** Zero in a cell. It takes what overflows from the residues of a sum. */
  static final int CARRY = H_SQUARED + 40;

  /** The trailer, which makes the whole cell a multiple of 2^61 - 1. */
  static final int RESIDUE = CARRY + Long.BYTES;

  static final int LENGTH = RESIDUE + Long.BYTES;

  private static final VarHandle LANE =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Lanes() {}

  /** Returns where a residue of a ciphertext lies, by its row and its coefficient. */
  static int offset(int row, int coefficient) {
    return (DEGREE - 1 - coefficient) * COEFFICIENT_LENGTH + row * Long.BYTES;
  }

  /** Writes a ciphertext's residues as the coefficient lanes that start at an offset. */
  static void pack(long[] residues, byte[] bytes, int start) {
    for (int row = 0; row < ROWS; row++) {
      for (int i = 0; i < DEGREE; i++) {
        LANE.set(bytes, start + offset(row, i), residues[row * DEGREE + i]);
      }
    }
  }

  /** Reads the coefficient lanes that start at an offset, and returns the residues, unreduced. */
  static long[] unpack(byte[] bytes, int start, long[] residues) {
    for (int row = 0; row < ROWS; row++) {
      for (int i = 0; i < DEGREE; i++) {
        residues[row * DEGREE + i] = (long) LANE.get(bytes, start + offset(row, i));
      }
    }
    return residues;
  }
}
