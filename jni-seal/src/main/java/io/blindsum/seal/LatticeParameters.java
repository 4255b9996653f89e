package io.blindsum.seal;

import io.blindsum.seal.internal.SealParameters;
import io.blindsum.seal.internal.SealParameters.Type;
import java.util.List;

/** The parameter sets. SEAL checks that each gives 128-bit security. */
public enum LatticeParameters {
  /** What {@code ckks} columns use: degree 4096, for sums and multiples. */
  CKKS(Type.CKKS, false),
  /** What {@code bgv} columns use: degree 4096, for sums and multiples. */
  BGV(Type.BGV, false),
  /** CKKS at degree 8192, with room to multiply ciphertexts. */
  CKKS_PRODUCTS(Type.CKKS, true),
  /** BGV at degree 8192, with room to multiply ciphertexts. */
  BGV_PRODUCTS(Type.BGV, true);

  private static final long PLAIN_MODULUS = (1L << 40) + 1;
  private static final int CKKS_SCALE_BITS = 40;

  private final Type type;
  private final boolean products;

  LatticeParameters(Type type, boolean products) {
    this.type = type;
    this.products = products;
  }

  boolean allowsProducts() {
    return products;
  }

  /** Returns the base-2 logarithm of what a fresh ciphertext's digits are multiplied by. */
  int scaleBits() {
    return type == Type.CKKS ? CKKS_SCALE_BITS : 0;
  }

  SealParameters seal() {
    return products
        ? new SealParameters(
            type,
            8192,
            List.of(0x3fffffffef8001L, 0x3fffffffeb8001L, 0x3fffffffe7c001L),
            0xfffffffffb4001L,
            PLAIN_MODULUS)
        : new SealParameters(
            type, 4096, List.of(0xfffffffc001L, 0xffffffa2001L), 0x1f6001L, PLAIN_MODULUS);
  }
}
