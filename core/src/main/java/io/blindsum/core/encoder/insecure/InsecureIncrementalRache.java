package io.blindsum.core.encoder.insecure;

import io.blindsum.core.encoder.PivotPlacement;
import io.blindsum.core.encoder.internal.IncrementalRache;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;

/** Incremental Rache as published. <b>Insecure:</b> it has no random step at all. */
public final class InsecureIncrementalRache<C> implements InsecureEncryptor<C> {
  private final AdditiveScheme<C> scheme;
  private final IncrementalRache<C> encoder;

  public InsecureIncrementalRache(
      AdditiveScheme<C> scheme, int pivotCount, PivotPlacement placement, boolean lowMemory) {
    this.scheme = scheme;
    this.encoder = new IncrementalRache<>(scheme, pivotCount, placement, lowMemory);
  }

  @Override
  public C encrypt(BigInteger value) {
    AdditiveScheme.Sum<C> sum = scheme.newSum();
    encoder.encode(value, sum);
    return sum.result();
  }

  /** The encrypted total of the values, by the frequencies of the cache's entries. */
  public C encryptSum(Iterable<BigInteger> values) {
    AdditiveScheme.Sum<C> sum = scheme.newSum();
    encoder.encodeSum(values, sum);
    return sum.result();
  }
}
