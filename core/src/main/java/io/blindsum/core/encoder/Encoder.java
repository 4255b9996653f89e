package io.blindsum.core.encoder;

import io.blindsum.core.scheme.Accumulator;
import java.math.BigInteger;

/**
 * Builds a value out of cached ciphertexts. Implementations are thread-safe.
 *
 * <p>An encoder only adds terms to a sum that the scheme owns. The scheme puts a one-time mask into
 * that sum before it is stored, so no encoder can skip the refresh.
 */
public interface Encoder<C> extends AutoCloseable {
  /** Adds terms whose plaintexts total {@code value}, which may be zero or negative. */
  void encode(BigInteger value, Accumulator<C> sum);

  /** Ends any background work. */
  @Override
  default void close() {}
}
