package io.blindsum.seal.internal.bfv;

/**
 * Public slots in NTT form, ready to multiply ciphertexts of one level under any key. Immutable.
 */
public final class BfvPlaintext {
  final long[] residues;

  BfvPlaintext(long[] residues) {
    this.residues = residues;
  }
}
