package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandFormat;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** The kinds of lattice cell. Each has its own key. */
enum LatticeFormat implements SummandFormat {
  CKKS_WIDE(16, LatticeParameters.CKKS, Lanes.WIDE),
  BGV_WIDE(17, LatticeParameters.BGV, Lanes.WIDE),
  CKKS_VECTOR(18, LatticeParameters.CKKS, Lanes.WIDE),
  CKKS(19, LatticeParameters.CKKS_COMPACT, Lanes.COMPACT),
  BGV(20, LatticeParameters.BGV_COMPACT, Lanes.COMPACT);

  private final int kind;
  private final LatticeParameters parameters;
  private final Lanes lanes;

  LatticeFormat(int kind, LatticeParameters parameters, Lanes lanes) {
    this.kind = kind;
    this.parameters = parameters;
    this.lanes = lanes;
  }

  @Override
  public int kind() {
    return kind;
  }

  @Override
  public SummandFormat inFirstCellFormat() {
    return switch (this) {
      case CKKS -> CKKS_WIDE;
      case BGV -> BGV_WIDE;
      case CKKS_WIDE, BGV_WIDE, CKKS_VECTOR -> this;
    };
  }

  @Override
  public int length() {
    return lanes.length() - trailerLength();
  }

  @Override
  public int trailerLength() {
    return CheckLanes.LENGTH - CheckLanes.RESIDUE;
  }

  @Override
  public int maxCells() {
    return lanes.mostCells;
  }

  /** That is 39 digits, which leaves an encoder room for terms longer than their total. */
  @Override
  public int limitBits() {
    return 128;
  }

  @Override
  public boolean isSlow() {
    return true;
  }

  @Override
  public byte[] digest(byte[] cell, int summandOffset) {
    ByteBuffer bytes = ByteBuffer.wrap(cell);
    long trailer = bytes.getLong(summandOffset + length());
    // With the trailer in its least form, the rest of the cell leaves it only one value.
    if (trailer < 0 || trailer >= Mersenne61.PRIME || Mersenne61.of(bytes, 0, cell.length) != 0) {
      throw new BlindsumException("the cell is damaged");
    }
    MessageDigest digest = Primitives.sha256();
    digest.update(cell, summandOffset, length());
    return digest.digest();
  }

  @Override
  public SchemeKey secretKey(byte[] seed) {
    return new LatticeKey(this, LatticeScheme.withSecretKey(parameters, seed));
  }

  @Override
  public SchemeKey publicKey(byte[] encoded) {
    return new LatticeKey(this, LatticeScheme.withPublicKey(parameters, encoded));
  }

  LatticeParameters parameters() {
    return parameters;
  }

  Lanes lanes() {
    return lanes;
  }

  /**
   * Returns the polynomial that a cell holds in place of one with the same value. Digits and noise
   * share the modulus, and a compact cell has room only for the smallest digits.
   */
  long[] storedDigits(long[] digits) {
    return lanes == Lanes.COMPACT ? DigitPolynomials.balanced(digits) : digits;
  }

  /** Returns the largest magnitude of a coefficient of {@link #storedDigits}. */
  double largestDigit() {
    return lanes == Lanes.COMPACT
        ? DigitPolynomials.BALANCED_DIGIT
        : Bounds.DIGIT_LIMIT / lanes.mostCells;
  }

  /** Returns whether the largest sum of cells with this ciphertext under a mask is still exact. */
  boolean canStore(Bounds encoded, Bounds mask) {
    Bounds cell = encoded.plus(mask);
    double digit = lanes == Lanes.COMPACT ? largestDigit() : cell.digit();
    Bounds stored = new Bounds(digit, cell.length(), cell.noise(), cell.scaleBits());
    return cell.length() <= lanes.digits
        && cell.fit(parameters.seal())
        && stored.repeated(lanes.mostCells).fit(parameters.seal());
  }
}
