package io.blindsum.core.encoder.direct;

import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.scheme.AdditiveScheme;
import java.util.Map;

/** The encoder {@code direct}: adds the value to the mask. */
public final class DirectProvider implements EncoderProvider {
  public static final String NAME = "direct";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    return (value, sum) -> sum.addPlain(value);
  }
}
