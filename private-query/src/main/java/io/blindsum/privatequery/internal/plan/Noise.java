package io.blindsum.privatequery.internal.plan;

import io.blindsum.seal.internal.bfv.BfvParameters;

/**
 * Estimates the greatest noise of a ciphertext, in bits. The estimates err on the high side, and
 * are the same on every platform, as both sides must choose the same level. Immutable.
 */
public record Noise(BfvParameters parameters) {
  /** The noise of a request's ciphertext after up to a hundred rotations. */
  public static final double ROTATED = 16;

  /** The budget that a plan must keep beyond its estimate. */
  private static final double MARGIN = 6;

  /** The noise that rounding adds when a ciphertext drops to one prime. */
  private static final double ROUNDING = 9;

  /** The growth from adding up products with different plaintexts. */
  public double ofProducts(long count) {
    return plainBits() + log2(parameters.slots()) / 2 - 1.5 + log2((double) count) / 2;
  }

  /** The growth from a product of two ciphertexts. */
  public double ofMultiplication() {
    return plainBits() + log2(parameters.slots());
  }

  public boolean fits(double noise, int level) {
    return budget(noise, level) >= MARGIN;
  }

  /** Returns the budget that is left once a ciphertext of that noise and level is shrunk. */
  public double budget(double noise, int level) {
    double room =
        Math.min(parameters.modulusBits(level) - noise, parameters.modulusBits(1) - ROUNDING);
    return room - plainBits() - 2;
  }

  private double plainBits() {
    return log2((double) parameters.plainModulus());
  }

  private static double log2(double value) {
    return StrictMath.log(value) / StrictMath.log(2);
  }
}
