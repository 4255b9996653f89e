package io.blindsum.core.encoder.internal;

import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.PivotPlacement;
import io.blindsum.core.internal.GrowingCache;
import io.blindsum.core.internal.RadixDigits;
import io.blindsum.core.scheme.Accumulator;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Adds the largest cached pivot that is at most the value, then cached powers of two, the nuances,
 * for the rest. The cache grows when a larger value comes. Thread-safe.
 */
public final class IncrementalRache<C> implements Encoder<C> {
  private final boolean lowMemory;
  private final SignCache<C> positive;
  private final SignCache<C> negative;

  /** The cache for values of one sign, looked up by magnitude. */
  private record SignCache<C>(
      Function<BigInteger, C> encryption, Pivots<C> pivots, GrowingCache<C> nuances) {
    SignCache(Function<BigInteger, C> encryption, int pivotCount, PivotPlacement placement) {
      this(
          encryption,
          new Pivots<>(encryption, pivotCount, placement),
          new GrowingCache<>(j -> encryption.apply(RadixDigits.power(2, j))));
    }
  }

  /** In low-memory mode no nuance is cached, and the rest is encrypted on the fly. */
  public IncrementalRache(
      AdditiveScheme<C> scheme, int pivotCount, PivotPlacement placement, boolean lowMemory) {
    if (pivotCount < 1) {
      throw new IllegalArgumentException("There must be at least one pivot");
    }
    this.lowMemory = lowMemory;
    this.positive = new SignCache<>(scheme::encrypt, pivotCount, placement);
    this.negative =
        new SignCache<>(magnitude -> scheme.encrypt(magnitude.negate()), pivotCount, placement);
  }

  @Override
  public void encode(BigInteger value, Accumulator<C> sum) {
    forEachTerm(value, sum::add);
  }

  /**
   * Adds up many values by counting each entry's uses, with one constant multiplication an entry.
   */
  public void encodeSum(Iterable<BigInteger> values, Accumulator<C> sum) {
    IdentityHashMap<C, Long> uses = new IdentityHashMap<>();
    for (BigInteger value : values) {
      // In low-memory mode most terms are used once, and keeping them would defeat the mode.
      forEachTerm(value, lowMemory ? sum::add : term -> uses.merge(term, 1L, Long::sum));
    }
    uses.forEach((term, count) -> sum.addMultiple(term, BigInteger.valueOf(count)));
  }

  private void forEachTerm(BigInteger value, Consumer<C> terms) {
    SignCache<C> side = value.signum() < 0 ? negative : positive;
    Map.Entry<BigInteger, C> pivot = side.pivots().floor(value.abs());
    terms.accept(pivot.getValue());
    BigInteger rest = value.abs().subtract(pivot.getKey());
    if (lowMemory) {
      terms.accept(side.encryption().apply(rest));
      return;
    }
    List<C> nuances = side.nuances().first(rest.bitLength());
    for (int j = 0; j < rest.bitLength(); j++) {
      if (rest.testBit(j)) {
        terms.accept(nuances.get(j));
      }
    }
  }
}
