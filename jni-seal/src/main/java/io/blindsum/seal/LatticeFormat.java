package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandFormat;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** The kinds of lattice cell. They share the layout of {@link Lanes}, and each has its own key. */
enum LatticeFormat implements SummandFormat {
  CKKS(16, LatticeParameters.CKKS),
  BGV(17, LatticeParameters.BGV),
  CKKS_VECTOR(18, LatticeParameters.CKKS);

  private final int kind;
  private final LatticeParameters parameters;

  LatticeFormat(int kind, LatticeParameters parameters) {
    this.kind = kind;
    this.parameters = parameters;
  }

  @Override
  public int kind() {
    return kind;
  }

  @Override
  public int length() {
    return Lanes.RESIDUE;
  }

  @Override
  public int trailerLength() {
    return Lanes.LENGTH - Lanes.RESIDUE;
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
    long trailer = bytes.getLong(summandOffset + Lanes.RESIDUE);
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
    return new LatticeKey(LatticeScheme.withSecretKey(parameters, seed));
  }

  @Override
  public SchemeKey publicKey(byte[] encoded) {
    return new LatticeKey(LatticeScheme.withPublicKey(parameters, encoded));
  }
}
