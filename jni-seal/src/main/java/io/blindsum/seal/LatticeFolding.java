package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.scheme.SchemeColumn;
import java.math.BigInteger;
import java.util.Arrays;

/** Checks and decrypts the server's sums of one column's cells under one header. Thread-safe. */
final class LatticeFolding implements Folding.NativeSum {
  private final LatticeFormat format;
  private final LatticeScheme scheme;
  private final CheckLanes checks;

  /** Zero for a column of integers. */
  private final int dimension;

  LatticeFolding(LatticeFormat format, LatticeScheme scheme, SchemeColumn column) {
    this.format = format;
    this.scheme = scheme;
    this.checks = new CheckLanes(column);
    this.dimension = column.spec().vectorLength();
  }

  @Override
  public int maxCells() {
    return format.maxCells();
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
    long[] residues = lanes.residues(format);
    if (dimension > 0) {
      double[] parts = scheme.engine().decryptSlots(residues, Slots.SCALE);
      return Summand.of(Slots.round(parts, dimension, count));
    }
    double scale = Math.scalb(1.0, scheme.parameters().scaleBits());
    double[] kept = Arrays.copyOf(scheme.engine().decrypt(residues, scale), format.lanes().kept);
    if (format.lanes().repeatsDigits) {
      // What is left of the copy must be zero.
      int digits = format.lanes().digits;
      for (int i = 0; i < digits; i++) {
        kept[digits + i] = Math.rint(kept[digits + i]) - Math.rint(kept[i]);
      }
    }
    double limit = format.largestDigit() * (double) count;
    return Summand.of(DigitPolynomials.evaluate(kept, format.lanes().digits, limit));
  }
}
