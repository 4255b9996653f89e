package io.blindsum.examples.encoder;

import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * The encoder {@code small-values}, which caches the ciphertexts of 0 to 15.
 *
 * <p>It hands out the same ciphertext for the same value, and that is safe: the scheme adds a
 * one-time mask to whatever an encoder builds. The class is named in {@code META-INF/services}.
 */
public final class SmallValuesProvider implements EncoderProvider {
  private static final BigInteger CACHED = BigInteger.valueOf(16);

  @Override
  public String name() {
    return "small-values";
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    List<C> cache =
        LongStream.range(0, CACHED.longValue())
            .mapToObj(value -> scheme.encrypt(BigInteger.valueOf(value)))
            .toList();
    return (value, sum) -> {
      BigInteger low = value.mod(CACHED);
      sum.add(cache.get(low.intValue()));
      sum.addPlain(value.subtract(low));
    };
  }
}
