package io.blindsum.core.encoder.internal;

import io.blindsum.core.Option;
import io.blindsum.core.internal.RadixDigits;

/** The encoder {@code asenc}. */
public final class ASEncProvider extends RadixProvider {
  /** The cache grows in proportion to the radix, and a lattice entry is 33 KB or more. */
  private static final Option<Integer> RADIX = Option.integer("radix", 2, 2, 16);

  public ASEncProvider() {
    super("asenc", RADIX, ASEnc::new, radix -> RadixDigits.signedPowers(radix, 2 * radix));
  }
}
