package io.blindsum.seal.internal;

import org.jspecify.annotations.Nullable;

/** The functions of {@code native/bridge.cpp}. {@link SealEngine} gives their contracts. */
final class SealNative {
  private SealNative() {}

  static native long create(
      int scheme,
      int degree,
      long[] primes,
      long plainModulus,
      byte @Nullable [] secretKey,
      long @Nullable [] publicKey);

  static native void destroy(long handle);

  static native long[] publicKey(long handle);

  static native void encryptZero(long handle, byte @Nullable [] randomness, long[] result);

  static native long encryptBaseline(long handle, long[] result);

  static native double[] decrypt(long handle, long[] ciphertext, double scale);

  static native long[] multiply(long handle, long[] left, long[] right);

  static native long[] encodeSlots(long handle, double[] values, double scale);

  static native double[] decryptSlots(long handle, long[] ciphertext, double scale);
}
