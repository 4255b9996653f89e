package io.blindsum.bench.cells;

import io.blindsum.core.BlindsumException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A way to encrypt numbers. Its work is checked by decrypting the sum of all that it made.
 *
 * @param <C> a ciphertext
 */
public interface Encrypter<C> extends Workload {
  /** Encrypts one value. Any number of threads may call it. */
  C encrypt(long value);

  /** Adds up one or more ciphertexts, and decrypts the sum. */
  BigInteger total(List<C> ciphertexts);

  @Override
  default double seconds(long[] values) {
    List<C> ciphertexts = new ArrayList<>(values.length);
    long start = System.nanoTime();
    for (long value : values) {
      ciphertexts.add(encrypt(value));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    requireTotal(total(ciphertexts), values);
    return seconds;
  }

  /** Throws unless the total is that of the values. */
  static void requireTotal(BigInteger total, long[] values) {
    BigInteger expected = BigInteger.valueOf(Arrays.stream(values).reduce(0, Math::addExact));
    if (!total.equals(expected)) {
      throw new BlindsumException(
          "%d timed values add up to %s in place of %s.".formatted(values.length, total, expected));
    }
  }
}
