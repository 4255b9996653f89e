package io.blindsum.seal.internal.bfv;

import io.blindsum.seal.internal.NativeHandle;
import io.blindsum.seal.internal.NativeLibrary;
import org.jspecify.annotations.Nullable;

/** The functions of {@code native/bfv.cpp}. Their callers in this package give the contracts. */
final class BfvNative {
  /** Stands for the relinearisation key where a rotation's step is expected. */
  static final int RELINEARISATION = 0;

  private BfvNative() {}

  static NativeHandle open(BfvParameters parameters, byte @Nullable [] secretKey) {
    NativeLibrary.require();
    long address =
        create(parameters.slots(), parameters.primes(), parameters.plainModulus(), secretKey);
    return new NativeHandle(address, BfvNative::destroy);
  }

  private static native long create(
      int degree, long[] primes, long plainModulus, byte @Nullable [] secretKey);

  private static native void destroy(long handle);

  static native long[] generateKey(long handle, int step);

  static native void installKey(long handle, int step, long[][] parts);

  static native long[] encrypt(long handle, long[] slots, int level);

  static native long[] decrypt(long handle, long[] ciphertext);

  static native long[] encode(long handle, long[] slots, int level);

  static native long[] transform(long handle, long[] ciphertext, boolean toNtt);

  static native long[] dot(long handle, long[][] ciphertexts, long[][] plaintexts, int level);

  static native long[] rotate(long handle, long[] ciphertext, int step);

  static native long[] multiply(long handle, long[] left, long[] right);

  static native long[] shrink(long handle, long[] ciphertext);
}
