package io.blindsum.core.encoder.internal.fsenc;

import io.blindsum.core.Option;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The encoder {@code fsenc}. */
public final class FSEncProvider implements EncoderProvider {
  private static final Option<Integer> RADIX = Option.integer("radix", 10, 2, 256);

  @Override
  public String name() {
    return "fsenc";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(RADIX);
  }

  @Override
  public List<BigInteger> entries(Map<String, String> options) {
    return LongStream.range(0, RADIX.read(options)).mapToObj(BigInteger::valueOf).toList();
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    return new FSEnc<>(scheme, RADIX.read(options));
  }
}
