package io.blindsum.seal.internal;

import io.blindsum.core.internal.ScratchPool;
import io.blindsum.core.internal.ScratchPool.Loan;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One parameter set and one key, held by SEAL. Thread-safe, and safe to close at any time.
 *
 * <p>A ciphertext is an array of residues in coefficient form, ordered by polynomial, then prime,
 * then coefficient. Native code checks its length and every residue before SEAL sees it. What SEAL
 * or those checks refuse is thrown as a {@link io.blindsum.core.BlindsumException}.
 */
public final class SealEngine implements AutoCloseable {
  private final NativeHandle handle;
  private final boolean hasSecretKey;
  private final boolean hasSpecialPrime;
  private final int ciphertextLength;
  private final ScratchPool<byte[]> randomBuffers;

  private SealEngine(
      SealParameters parameters, byte @Nullable [] secretKey, long @Nullable [] publicKey) {
    NativeLibrary.require();
    long address =
        SealNative.create(
            parameters.type().number(),
            parameters.degree(),
            parameters.keyPrimes(),
            parameters.plainModulus(),
            secretKey,
            publicKey);
    handle = new NativeHandle(address, SealNative::destroy);
    ciphertextLength = 2 * parameters.polynomialLength();
    hasSecretKey = secretKey != null;
    hasSpecialPrime = parameters.hasSpecialPrime();
    // SEAL's samplers take eight bytes a residue, six a noise coefficient and four a ternary one.
    // The rest is for the draws that they reject, of which there are a few dozen at most.
    int degree = parameters.degree();
    int randomLength =
        (hasSecretKey ? 8 * parameters.polynomialLength() + 6 * degree : (4 + 2 * 6) * degree)
            + 4096;
    randomBuffers = new ScratchPool<>(() -> new byte[randomLength]);
  }

  /** Returns an engine with the secret key that the seed stands for. */
  public static SealEngine fromSeed(SealParameters parameters, byte[] seed) {
    byte[] secretKey = SecretKeys.expand(parameters, seed);
    try {
      return new SealEngine(parameters, secretKey, null);
    } finally {
      Arrays.fill(secretKey, (byte) 0);
    }
  }

  /** Returns an engine that can encrypt but not decrypt, from the result of {@link #publicKey}. */
  public static SealEngine fromPublicKey(SealParameters parameters, long[] publicKey) {
    return new SealEngine(parameters, null, publicKey);
  }

  public boolean hasSecretKey() {
    return hasSecretKey;
  }

  /** Returns a public key, laid out like a ciphertext that also has any special prime. */
  public long[] publicKey() {
    // With no special prime a public key is an encryption of zero, and ours has bounded noise.
    return hasSecretKey && !hasSpecialPrime ? encryptZero() : handle.use(SealNative::publicKey);
  }

  /** Returns a fresh encryption of zero, under the secret key if this engine has it. */
  public long[] encryptZero() {
    return encryptZero(new long[ciphertextLength]);
  }

  /** Does the same into an array that the caller reuses, and returns it. */
  public long[] encryptZero(long[] result) {
    if (!hasSecretKey && hasSpecialPrime) {
      return encryptZero(null, result);
    }
    try (Loan<byte[]> loan = randomBuffers.borrow()) {
      byte[] randomness = loan.item();
      try {
        Keystream.fill(randomness);
        return encryptZero(randomness, result);
      } finally {
        Arrays.fill(randomness, (byte) 0);
      }
    }
  }

  /** With no randomness, SEAL draws its own. */
  private long[] encryptZero(byte @Nullable [] randomness, long[] result) {
    return handle.use(
        address -> {
          SealNative.encryptZero(address, randomness, result);
          return result;
        });
  }

  /**
   * The baseline of benchmarks: SEAL's own public-key encryption of 1, at a scale of 2^20 in CKKS.
   *
   * @return the nanoseconds that SEAL took, which leave out filling {@code result}
   */
  public long encryptBaseline(long[] result) {
    return handle.use(address -> SealNative.encryptBaseline(address, result));
  }

  /** Returns the plaintext's signed coefficients. Those of CKKS are divided by the scale. */
  public double[] decrypt(long[] ciphertext, double scale) {
    return handle.use(address -> SealNative.decrypt(address, ciphertext, scale));
  }

  /** Multiplies and relinearises, without rescaling. Needs the secret key. */
  public long[] multiply(long[] left, long[] right) {
    return handle.use(address -> SealNative.multiply(address, left, right));
  }

  /** Returns the CKKS polynomial that has the values in its first slots and zero in the rest. */
  public long[] encodeSlots(double[] values, double scale) {
    return handle.use(address -> SealNative.encodeSlots(address, values, scale));
  }

  /** Returns the real and the imaginary part of each CKKS slot in turn, noise included. */
  public double[] decryptSlots(long[] ciphertext, double scale) {
    return handle.use(address -> SealNative.decryptSlots(address, ciphertext, scale));
  }

  @Override
  public void close() {
    handle.close();
  }
}
