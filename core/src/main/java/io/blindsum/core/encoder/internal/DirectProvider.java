package io.blindsum.core.encoder.internal;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.scheme.AdditiveScheme;
import java.util.Map;

/** The encoder {@code direct}: adds the value to the mask. */
public final class DirectProvider implements EncoderProvider {

  @Override
  public String name() {
    return ColumnSpec.DIRECT;
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    return (value, sum) -> sum.addPlain(value);
  }
}
