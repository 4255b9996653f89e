package io.blindsum.seal.internal.bfv;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.seal.internal.NativeHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A BFV secret key: it encrypts, decrypts and makes evaluation keys. Thread-safe. */
public final class BfvKey implements AutoCloseable {
  /** Noise that has wrapped round leaves no budget at all, so any margin tells it apart. */
  private static final int LEAST_BUDGET = 2;

  private final BfvParameters parameters;
  private final NativeHandle handle;

  /** Takes a secret from {@link #newSecret}, and keeps no reference to the array. */
  public BfvKey(BfvParameters parameters, byte[] secret) {
    this.parameters = parameters;
    this.handle = BfvNative.open(parameters, secret);
  }

  /** Draws the coefficients of a secret key, each -1, 0 or 1. */
  public static byte[] newSecret(BfvParameters parameters) {
    byte[] secret = new byte[parameters.slots()];
    for (int index = 0; index < secret.length; index++) {
      secret[index] = (byte) (Primitives.RANDOM.nextInt(3) - 1);
    }
    return secret;
  }

  /** Makes fresh keys for a {@link BfvEvaluator}. They are public. */
  public byte[] evaluationKeys() {
    byte[] keys = new byte[parameters.keyBytes()];
    List<Integer> steps = parameters.keySteps();
    int length = keys.length / steps.size();
    steps.parallelStream()
        .forEach(
            step ->
                parameters.pack(
                    handle.use(address -> BfvNative.generateKey(address, step)),
                    parameters.topLevel() + 1,
                    ByteBuffer.wrap(keys, steps.indexOf(step) * length, length)));
    return keys;
  }

  /** Encrypts one number for each slot. */
  public BfvCiphertext encrypt(long[] slots, int level) {
    return new BfvCiphertext(
        handle.use(address -> BfvNative.encrypt(address, slots, level)), level, false);
  }

  /**
   * Returns the slots.
   *
   * @throws BlindsumException if the noise budget is spent, as it also is under the wrong key
   */
  public long[] decrypt(BfvCiphertext ciphertext) {
    long[] result = slotsAndBudget(ciphertext);
    if (result[parameters.slots()] < LEAST_BUDGET) {
      throw new BlindsumException(
          "The answer has no noise budget left, so it cannot be trusted. It is damaged, or was"
              + " computed with another analyst's keys.");
    }
    return Arrays.copyOf(result, parameters.slots());
  }

  /** Returns by how many bits the noise may still grow. */
  public int noiseBudget(BfvCiphertext ciphertext) {
    return (int) slotsAndBudget(ciphertext)[parameters.slots()];
  }

  private long[] slotsAndBudget(BfvCiphertext ciphertext) {
    return handle.use(
        address ->
            BfvNative.decrypt(
                address,
                ciphertext.ntt
                    ? BfvNative.transform(address, ciphertext.residues, false)
                    : ciphertext.residues));
  }

  @Override
  public void close() {
    handle.close();
  }
}
