package io.blindsum.seal.internal.bfv;

/**
 * Public slots in NTT form, ready to multiply ciphertexts of one level under any key. Immutable.
 */
public final class Plaintext {
  final long[] residues;

  Plaintext(long[] residues) {
    this.residues = residues;
  }
}
