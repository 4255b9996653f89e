package io.blindsum.seal;

import io.blindsum.seal.internal.SealParameters;

/** The parameter sets. SEAL checks that each gives 128-bit security. */
public enum LatticeParameters {
  /** What {@code ckks} columns use: degree 4096, for sums and multiples. */
  CKKS(SealParameters.Type.CKKS, false),
  /** What {@code bgv} columns use: degree 4096, for sums and multiples. */
  BGV(SealParameters.Type.BGV, false),
  /** CKKS at degree 8192, with room to multiply ciphertexts. */
  CKKS_PRODUCTS(SealParameters.Type.CKKS, true),
  /** BGV at degree 8192, with room to multiply ciphertexts. */
  BGV_PRODUCTS(SealParameters.Type.BGV, true);

  private static final int CKKS_SCALE_BITS = 40;

  @SuppressWarnings("ImmutableEnumChecker") // The record keeps an unmodifiable copy of its list.
  private final SealParameters seal;

  private final boolean products;

  LatticeParameters(SealParameters.Type type, boolean products) {
    this.seal = products ? SealParameters.forProducts(type) : SealParameters.forSums(type);
    this.products = products;
  }

  boolean allowsProducts() {
    return products;
  }

  /** Returns the base-2 logarithm of what a fresh ciphertext's digits are multiplied by. */
  int scaleBits() {
    return seal.type() == SealParameters.Type.CKKS ? CKKS_SCALE_BITS : 0;
  }

  SealParameters seal() {
    return seal;
  }
}
