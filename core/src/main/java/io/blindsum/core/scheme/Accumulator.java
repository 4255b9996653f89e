package io.blindsum.core.scheme;

import java.math.BigInteger;

/** A ciphertext under construction, to which terms are added in place. Not thread-safe. */
public interface Accumulator<C> {
  void add(C term);

  /** Adds {@code factor} times the term. The factor may be zero or negative. */
  void addMultiple(C term, BigInteger factor);

  /** Adds a number that is not encrypted. */
  void addPlain(BigInteger value);
}
