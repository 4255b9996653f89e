package io.blindsum.seal;

import io.blindsum.seal.internal.SealParameters;

/**
 * Worst-case bounds on a ciphertext, which decrypts to 2^scaleBits·m + e in CKKS and to m + t·e in
 * BGV. They hold for every key and every random choice, so a result within them is exact.
 *
 * @param digit the largest magnitude of a coefficient of m
 * @param length the number of coefficients of m that may be other than zero
 * @param noise the largest magnitude of a coefficient of e
 */
record Bounds(double digit, int length, double noise, int scaleBits) {
  /** SEAL draws noise from a centred binomial distribution with this largest value. */
  private static final int ERROR = 21;

  /** The engine refuses a draw of noise whose magnitudes average more than this. */
  private static final double MEAN_ERROR = 3.25;

  /** Far within a double's precision for CKKS, and below half of the largest plain modulus. */
  static final double DIGIT_LIMIT = 0x1p39;

  /** Half, less a margin for the rounding of doubles here and in decryption. */
  private static final double NEARLY_HALF = 0.49;

  /** Returns the bounds of a fresh encryption of zero. */
  static Bounds zero(LatticeParameters parameters, boolean secretKey) {
    return new Bounds(
        0, 0, secretKey ? ERROR : publicKeyNoise(parameters.seal()), parameters.scaleBits());
  }

  /** The noise is e·u + e0 + e1·s, where the e's are draws of noise and u and s are ternary. */
  private static double publicKeyNoise(SealParameters seal) {
    // SEAL divides the noise by a special prime, which adds rounding of its own.
    return seal.hasSpecialPrime()
        ? (2.0 * seal.degree() + 1) * ERROR / seal.specialPrime() + rounding(seal)
        : 2 * MEAN_ERROR * seal.degree() + ERROR;
  }

  /** Returns the bounds after a number with this many digits has been added in the clear. */
  Bounds plusDigits(int count) {
    return count == 0 ? this : new Bounds(digit + 9, Math.max(length, count), noise, scaleBits);
  }

  /** Returns the bounds of a sum of this many such ciphertexts. */
  Bounds repeated(int count) {
    return new Bounds(digit * count, length, noise * count, scaleBits);
  }

  Bounds plus(Bounds other) {
    int bits = Math.max(scaleBits, other.scaleBits);
    return new Bounds(
        digit + other.digit,
        Math.max(length, other.length),
        Math.scalb(noise, bits - scaleBits) + Math.scalb(other.noise, bits - other.scaleBits),
        bits);
  }

  Bounds times(long[] digits) {
    double norm = 0;
    for (long each : digits) {
      norm += (double) Math.abs(each);
    }
    return new Bounds(digit * norm, productLength(digits.length), noise * norm, scaleBits);
  }

  Bounds times(Bounds other, SealParameters seal) {
    double relinearisation = rounding(seal);
    for (long prime : seal.primes()) {
      relinearisation += (double) prime * seal.degree() * ERROR / seal.specialPrime();
    }
    return new Bounds(
        digit * other.digit * Math.min(length, other.length),
        productLength(other.length),
        norm() * other.noise
            + other.norm() * noise
            + noiseFactor(seal) * seal.degree() * noise * other.noise
            + relinearisation,
        scaleBits + other.scaleBits);
  }

  /** Returns whether decryption is certain to give m exactly. */
  boolean fit(SealParameters seal) {
    double modulus = 1;
    for (long prime : seal.primes()) {
      modulus *= (double) prime;
    }
    double scale = Math.scalb(1.0, scaleBits);
    return length <= seal.degree()
        && digit < DIGIT_LIMIT
        && scale * digit + noiseFactor(seal) * noise < NEARLY_HALF * modulus
        && (seal.type() == SealParameters.Type.CKKS
            ? noise < NEARLY_HALF * scale
            : 2 * digit < (double) seal.plainModulus());
  }

  private int productLength(int otherLength) {
    return length == 0 || otherLength == 0 ? 0 : length + otherLength - 1;
  }

  private double norm() {
    return Math.scalb(digit * length, scaleBits);
  }

  private static double noiseFactor(SealParameters seal) {
    return seal.type() == SealParameters.Type.BGV ? (double) seal.plainModulus() : 1;
  }

  private static double rounding(SealParameters seal) {
    return seal.degree() + 1;
  }
}
