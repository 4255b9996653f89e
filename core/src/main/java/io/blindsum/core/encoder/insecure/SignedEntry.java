package io.blindsum.core.encoder.insecure;

import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;

/** A cached ciphertext and its negation, so that subtracting costs what adding does. */
record SignedEntry<C>(C plus, C minus) {
  static <C> SignedEntry<C> of(AdditiveScheme<C> scheme, BigInteger value) {
    C ciphertext = scheme.encrypt(value);
    return new SignedEntry<>(ciphertext, scheme.negate(ciphertext));
  }

  C withSignOf(BigInteger value) {
    return value.signum() < 0 ? minus : plus;
  }
}
