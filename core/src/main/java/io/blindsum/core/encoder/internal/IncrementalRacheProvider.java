package io.blindsum.core.encoder.internal;

import io.blindsum.core.Option;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.encoder.PivotPlacement;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The encoder {@code incremental-rache}. */
public final class IncrementalRacheProvider implements EncoderProvider {
  private static final Option<Integer> PIVOTS = Option.integer("pivots", 32, 1, 4096);
  private static final Option<String> PLACEMENT =
      Option.choice("pivot-placement", "even", "quantile");
  private static final Option<Boolean> LOW_MEMORY = Option.flag("low-memory");

  /** Pivots follow the data, so only the likeliest are stored: for 32, those of values to 2^31. */
  private static final int STORED_PIVOTS = 448;

  @Override
  public String name() {
    return "incremental-rache";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(PIVOTS, PLACEMENT, LOW_MEMORY);
  }

  @Override
  public List<BigInteger> entries(Map<String, String> options) {
    Stream<BigInteger> pivots = Pivots.evenPositions(PIVOTS.read(options)).limit(STORED_PIVOTS);
    List<BigInteger> nuances =
        LOW_MEMORY.read(options) ? List.of() : RadixDigits.signedPowers(2, 1);
    return Stream.concat(pivots, nuances.stream()).toList();
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    PivotPlacement placement =
        PivotPlacement.valueOf(PLACEMENT.read(options).toUpperCase(Locale.ROOT));
    return new IncrementalRache<>(
        scheme, PIVOTS.read(options), placement, LOW_MEMORY.read(options));
  }
}
