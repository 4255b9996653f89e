package io.blindsum.core.encoder.internal.asenc;

import io.blindsum.core.Option;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** The encoder {@code asenc}. */
public final class ASEncProvider implements EncoderProvider {
  /** The cache grows in proportion to the radix, and a lattice entry is 131 KB. */
  private static final Option<Integer> RADIX = Option.integer("radix", 2, 2, 16);

  @Override
  public String name() {
    return "asenc";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(RADIX);
  }

  @Override
  public List<BigInteger> entries(Map<String, String> options) {
    return RadixDigits.signedPowers(RADIX.read(options), 2 * RADIX.read(options));
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    return new ASEnc<>(scheme, RADIX.read(options));
  }
}
