package io.blindsum.core.encoder.internal;

import io.blindsum.core.Option;
import io.blindsum.core.internal.RadixDigits;

/** The encoder {@code rache}. */
public final class RacheProvider extends RadixProvider {
  private static final Option<Integer> RADIX = Option.integer("radix", 2, 2, 256);

  public RacheProvider() {
    super("rache", RADIX, Rache::new, radix -> RadixDigits.signedPowers(radix, 1));
  }
}
