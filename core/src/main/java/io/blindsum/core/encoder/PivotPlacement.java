package io.blindsum.core.encoder;

/** Where incremental Rache puts its pivots. */
public enum PivotPlacement {
  /** Evenly, over a range that doubles until it covers every value so far. */
  EVEN,

  /** At the quantiles of the first 256 values, and evenly until those have come. */
  QUANTILE
}
