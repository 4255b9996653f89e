package io.blindsum.core.encoder.internal.rache;

import io.blindsum.core.Option;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** The encoder {@code rache}. */
public final class RacheProvider implements EncoderProvider {
  private static final Option<Integer> RADIX = Option.integer("radix", 2, 2, 256);

  @Override
  public String name() {
    return "rache";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(RADIX);
  }

  @Override
  public List<BigInteger> entries(Map<String, String> options) {
    return RadixDigits.signedPowers(RADIX.read(options), 1);
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    return new Rache<>(scheme, RADIX.read(options));
  }
}
