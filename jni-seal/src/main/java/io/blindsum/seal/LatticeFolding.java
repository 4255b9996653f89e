package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.scheme.SchemeColumn;
import java.math.BigInteger;

/** Checks and decrypts the server's sums of one column's cells under one header. Thread-safe. */
final class LatticeFolding implements Folding.NativeSum {
  private final LatticeScheme scheme;
  private final CheckLanes checks;

  /** Zero for a column of integers. */
  private final int dimension;

  LatticeFolding(LatticeScheme scheme, SchemeColumn column) {
    this.scheme = scheme;
    this.checks = new CheckLanes(column);
    this.dimension = column.spec().vectorLength();
  }

  @Override
  public int maxCells() {
    return Lanes.MOST_CELLS;
  }

  @Override
  public CellHeader header(BigInteger sum, long count) {
    return new LaneSum(sum, count).header();
  }

  @Override
  public Summand decrypt(BigInteger sum, long count) {
    if (count == 0 && sum.signum() == 0) {
      return dimension == 0 ? Summand.of(0) : Summand.of(new double[dimension]);
    }
    LaneSum lanes = new LaneSum(sum, count);
    if (!lanes.h().equals(checks.h())) {
      throw new BlindsumException(
          "the summed cells have another key version, scheme or scale, or are another column's");
    }
    long[] residues = lanes.residues(scheme.parameters());
    if (dimension > 0) {
      double[] parts = scheme.engine().decryptSlots(residues, Slots.SCALE);
      return Summand.of(Slots.round(parts, dimension, count));
    }
    double scale = Math.scalb(1.0, scheme.parameters().scaleBits());
    double limit = Bounds.DIGIT_LIMIT / Lanes.MOST_CELLS * (double) count;
    return Summand.of(
        DigitPolynomials.evaluate(scheme.engine().decrypt(residues, scale), Lanes.DIGITS, limit));
  }
}
