package io.blindsum.core.encoder;

import io.blindsum.core.Option;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The example encoder of docs/encoders.md: one cached ciphertext for each small value. */
public final class SmallValuesProvider implements EncoderProvider {
  private static final Option<Integer> LARGEST = Option.integer("largest", 100, 1, 1000);

  @Override
  public String name() {
    return "small-values";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(LARGEST);
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    Map<BigInteger, C> cache = new HashMap<>();
    for (int value = 0; value <= LARGEST.read(options); value++) {
      cache.computeIfAbsent(BigInteger.valueOf(value), scheme::encrypt);
    }
    return (value, sum) -> {
      C cached = cache.get(value);
      if (cached == null) {
        sum.addPlain(value);
      } else {
        sum.add(cached);
      }
    };
  }
}
