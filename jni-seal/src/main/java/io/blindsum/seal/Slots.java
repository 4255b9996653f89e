package io.blindsum.seal;

import io.blindsum.core.BlindsumException;

/** The limits, the error bound and the rounding of a vector that is held in CKKS's slots. */
final class Slots {
  static final int MAXIMUM_DIMENSION = 2048;
  static final double SCALE = Math.scalb(1.0, LatticeParameters.CKKS.scaleBits());

  /** Keeps 2^20 cells within the modulus, and the error of SEAL's doubles within the bound. */
  static final double MAXIMUM_ELEMENT = 0x1p24;

  /*
   * The noise in a slot is a sum of 4096 small independent terms. Under the secret key it cannot
   * pass 4096 * 21.5 / 2^40, which is 2^-23.6. Under a public key it is mostly the product of the
   * rounding (deviation 18.5) and the key (deviation 52), and the bound lies beyond the product of
   * ten deviations of each. Errors are taken to add up linearly, as one cell can be counted often.
   */
  static final double ERROR_PER_CELL = 0x1p-23;

  private static final int COARSENING = 8;

  private Slots() {}

  /** Returns the vector, or refuses one that cannot be summed safely. */
  static double[] checked(double[] vector) {
    for (int i = 0; i < vector.length; i++) {
      if (Double.isNaN(vector[i]) || Math.abs(vector[i]) > MAXIMUM_ELEMENT) {
        throw new BlindsumException(
            "element " + i + " of a CKKS vector must be finite and at most 2^24 in magnitude");
      }
    }
    return vector;
  }

  /** Returns the power of two that a sum of this many cells is rounded to a multiple of. */
  static double step(long count) {
    return COARSENING * ERROR_PER_CELL * (double) Long.highestOneBit(2 * count - 1);
  }

  /**
   * Rounds a decrypted sum more coarsely than its noise, which would help to recover the key.
   *
   * @param parts the real and the imaginary part of each slot in turn
   * @throws BlindsumException if a part that no vector uses is not zero within the bound
   */
  static double[] round(double[] parts, int dimension, long count) {
    double step = step(count);
    double[] sum = new double[dimension];
    for (int i = 0; i < parts.length; i++) {
      boolean used = i % 2 == 0 && i / 2 < dimension;
      double limit = (double) count * (used ? MAXIMUM_ELEMENT + ERROR_PER_CELL : ERROR_PER_CELL);
      if (Math.abs(parts[i]) > limit) {
        throw new BlindsumException("the sum is damaged: its slots decrypt to impossible values");
      }
      if (used) {
        // Adding zero turns -0.0 into 0.0, whose sign would be that of the noise.
        sum[i / 2] = Math.rint(parts[i] / step) * step + 0.0;
      }
    }
    return sum;
  }
}
