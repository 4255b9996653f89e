package io.blindsum.seal.internal.bfv;

import io.blindsum.core.BlindsumException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A BFV ciphertext. It lives on the Java heap, so there is nothing to close. Immutable. */
public final class BfvCiphertext {
  final long[] residues;
  final int level;
  final boolean ntt;

  BfvCiphertext(long[] residues, int level, boolean ntt) {
    this.residues = residues;
    this.level = level;
    this.ntt = ntt;
  }

  /**
   * Reads a ciphertext of a known level from untrusted bytes.
   *
   * @throws BlindsumException if bytes are missing or a coefficient is out of range
   */
  public static BfvCiphertext read(BfvParameters parameters, int level, ByteBuffer source) {
    return new BfvCiphertext(parameters.unpack(source, level), level, false);
  }

  /** Returns the bytes of a ciphertext that is fresh or shrunk. */
  public byte[] toBytes(BfvParameters parameters) {
    if (ntt) {
      throw new IllegalStateException("A ciphertext in NTT form cannot be written");
    }
    ByteBuffer bytes = ByteBuffer.allocate(parameters.ciphertextBytes(level));
    parameters.pack(residues, level, bytes);
    return bytes.array();
  }

  /** Whether it can be read with no key, which is never so for a real encryption. */
  public boolean isTransparent() {
    return Arrays.stream(residues, residues.length / 2, residues.length)
        .allMatch(each -> each == 0);
  }
}
