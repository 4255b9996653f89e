package io.blindsum.core.encoder.internal;

import io.blindsum.core.Option;
import java.math.BigInteger;
import java.util.stream.LongStream;

/** The encoder {@code fsenc}. */
public final class FSEncProvider extends RadixProvider {
  private static final Option<Integer> RADIX = Option.integer("radix", 10, 2, 256);

  public FSEncProvider() {
    super(
        "fsenc",
        RADIX,
        FSEnc::new,
        radix -> LongStream.range(0, radix).mapToObj(BigInteger::valueOf).toList());
  }
}
