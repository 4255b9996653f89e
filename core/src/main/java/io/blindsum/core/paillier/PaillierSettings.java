package io.blindsum.core.paillier;

import io.blindsum.core.Option;
import java.util.List;
import java.util.Map;

/** The options that decide how masks are made. Columns with equal settings share their masks. */
record PaillierSettings(long memoryBudget, int ringLength, boolean shortExponent) {
  static final Option<String> MODULUS_BITS = Option.choice("modulus-bits", "3072", "2048");
  static final Option<Long> MEMORY_BUDGET =
      Option.size("memory-budget", 128_000_000, 2_000_000, 16_000_000_000L);
  static final Option<Integer> RING_LENGTH = Option.integer("ring-length", 512, 0, 1_000_000);
  static final Option<Boolean> SHORT_EXPONENT = Option.flag("short-exponent");
  static final List<Option<?>> OPTIONS =
      List.of(MODULUS_BITS, MEMORY_BUDGET, RING_LENGTH, SHORT_EXPONENT);

  private static final int SHORT_EXPONENT_BITS = 512;

  static PaillierSettings of(Map<String, String> options) {
    return new PaillierSettings(
        MEMORY_BUDGET.read(options), RING_LENGTH.read(options), SHORT_EXPONENT.read(options));
  }

  static int modulusBits(Map<String, String> options) {
    return Integer.parseInt(MODULUS_BITS.read(options));
  }

  int exponentBits(int modulusBits) {
    return shortExponent ? SHORT_EXPONENT_BITS : modulusBits / 2;
  }
}
