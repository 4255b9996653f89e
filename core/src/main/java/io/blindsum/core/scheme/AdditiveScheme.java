package io.blindsum.core.scheme;

import io.blindsum.core.BlindsumException;
import java.math.BigInteger;

/**
 * Encryption of signed integers whose ciphertexts can be added. Implementations are thread-safe.
 *
 * <p>The result of arithmetic shows how it was made until it is {@linkplain #refresh refreshed}.
 *
 * @param <C> a ciphertext: immutable, and reclaimed by the garbage collector
 */
public interface AdditiveScheme<C> {
  /** A fresh encryption, under randomness that is used for nothing else. */
  C encrypt(BigInteger value);

  /** Throws {@link BlindsumException} if only the public key is held. */
  BigInteger decrypt(C ciphertext);

  /** The same value under a mask that is used once. */
  C refresh(C ciphertext);

  /** Starts an empty sum, with no mask in it. */
  Sum<C> newSum();

  default C add(C left, C right) {
    Sum<C> sum = newSum();
    sum.add(left);
    sum.add(right);
    return sum.result();
  }

  default C subtract(C left, C right) {
    return add(left, negate(right));
  }

  default C negate(C ciphertext) {
    return multiply(ciphertext, BigInteger.ONE.negate());
  }

  default C multiply(C ciphertext, BigInteger factor) {
    Sum<C> sum = newSum();
    sum.addMultiple(ciphertext, factor);
    return sum.result();
  }

  /** An accumulator whose total can be taken out, once. */
  interface Sum<C> extends Accumulator<C> {
    C result();
  }
}
