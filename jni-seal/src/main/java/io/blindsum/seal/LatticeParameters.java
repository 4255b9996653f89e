package io.blindsum.seal;

import io.blindsum.seal.internal.SealParameters;

/** The parameter sets. SEAL checks that each gives 128-bit security. */
public enum LatticeParameters {
  /** CKKS at degree 4096, for sums and multiples. Columns of vectors use it. */
  CKKS(SealParameters.forSums(SealParameters.Type.CKKS), 40),
  /** BGV at degree 4096, for sums and multiples. */
  BGV(SealParameters.forSums(SealParameters.Type.BGV), 0),
  /** CKKS at degree 8192, with room to multiply ciphertexts. */
  CKKS_PRODUCTS(SealParameters.forProducts(SealParameters.Type.CKKS), 40),
  /** BGV at degree 8192, with room to multiply ciphertexts. */
  BGV_PRODUCTS(SealParameters.forProducts(SealParameters.Type.BGV), 0),
  /** What {@code ckks} columns of numbers use: degree 2048, with room for shorter sums. */
  CKKS_COMPACT(SealParameters.forCompactSums(SealParameters.Type.CKKS), 36),
  /** What {@code bgv} columns use: degree 2048, with room for shorter sums. */
  BGV_COMPACT(SealParameters.forCompactSums(SealParameters.Type.BGV), 0);

  @SuppressWarnings("ImmutableEnumChecker") // The record keeps an unmodifiable copy of its list.
  private final SealParameters seal;

  private final int scaleBits;

  LatticeParameters(SealParameters seal, int scaleBits) {
    this.seal = seal;
    this.scaleBits = scaleBits;
  }

  boolean allowsProducts() {
    return this == CKKS_PRODUCTS || this == BGV_PRODUCTS;
  }

  /** Returns the base-2 logarithm of what a fresh ciphertext's digits are multiplied by. */
  int scaleBits() {
    return scaleBits;
  }

  SealParameters seal() {
    return seal;
  }
}
