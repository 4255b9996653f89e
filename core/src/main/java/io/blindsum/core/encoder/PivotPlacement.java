package io.blindsum.core.encoder;

/** Where {@link IncrementalRache} puts its pivots. */
public enum PivotPlacement {
  /** Evenly, over a range that doubles until it covers every value so far. */
  EVEN,

  /** At the quantiles of the first 256 values, and evenly until those have come. */
  QUANTILE
}
