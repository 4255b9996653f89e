package io.blindsum.core.paillier;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Lazy;
import io.blindsum.core.internal.Primitives;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The shape of a mask table, which is a comb after Lim and Lee. Thread-safe.
 *
 * <p>The exponent is cut into teeth of {@code passes} bits, and tooth t stands for
 * hs^(2^(passes·t)). For each group of {@code window} teeth, the table holds the product of every
 * subset. A pass takes one bit from each tooth, and so one entry from each group. Passes are joined
 * by a squaring.
 *
 * <p>A few passes let the same memory hold wider groups, which saves more products than the
 * squarings cost. A group is stored as small rows, so that many builders can share the table
 * evenly.
 */
final class MaskPlan {
  private static final int WIDEST = 16;
  private static final int MOST_PASSES = SquareModulus.Product.MOST_SQUARINGS + 1;
  private static final int MOST_ROW_BITS = 8;

  /** What a squaring costs, in products. */
  private static final double SQUARING = 1.3;

  private final MaskKernel kernel;
  private final PaillierKey key;
  private final int exponentBits;
  private final int window;
  private final int passes;

  /** For each of the key's parts, what each tooth stands for. */
  private final Lazy<List<List<SquareModulus.Factor>>> teeth = new Lazy<>(this::findTeeth);

  /** The entries of the largest exponent. Those of any other have some of their low bits clear. */
  private final Lazy<int[]> lastEntries = new Lazy<>(this::findLastEntries);

  MaskPlan(MaskKernel kernel, int exponentBits, int window, int passes) {
    this.kernel = kernel;
    this.key = kernel.key();
    this.exponentBits = exponentBits;
    this.window = window;
    this.passes = passes;
  }

  /**
   * The fastest plan within a number of bytes, or else the slowest and smallest. Its shape is the
   * same for every kernel, so that unlike machines can share a table.
   */
  static MaskPlan within(long budget, MaskKernel kernel, int exponentBits) {
    MaskPlan best = new MaskPlan(kernel, exponentBits, 1, MOST_PASSES);
    for (int window = 1; window <= WIDEST; window++) {
      for (int passes = 1; passes <= MOST_PASSES; passes++) {
        MaskPlan plan = new MaskPlan(kernel, exponentBits, window, passes);
        if (plan.bytes() <= budget && plan.isFasterThan(best)) {
          best = plan;
        }
      }
    }
    return best;
  }

  boolean isFasterThan(MaskPlan other) {
    return cost() < other.cost();
  }

  MaskKernel kernel() {
    return kernel;
  }

  PaillierKey key() {
    return key;
  }

  int exponentBits() {
    return exponentBits;
  }

  int window() {
    return window;
  }

  int passes() {
    return passes;
  }

  int groups() {
    return (exponentBits + window * passes - 1) / (window * passes);
  }

  /** A row has 2 to this power entries. */
  int rowBits() {
    return Math.min(window, MOST_ROW_BITS);
  }

  int rowCount() {
    return groups() << (window - rowBits());
  }

  int rowLength() {
    return (key.n().bitLength() / 4) << rowBits();
  }

  long bytes() {
    return (long) rowCount() * rowLength();
  }

  /** The entries to multiply, by their place in the table: one from each group, pass after pass. */
  int[] entriesFor(BigInteger exponent) {
    int groups = groups();
    int[] entries = new int[passes * groups];
    for (int step = 0; step < entries.length; step++) {
      int group = step % groups;
      int bit = passes - 1 - step / groups;
      entries[step] = group << window;
      for (int tooth = 0; tooth < window; tooth++) {
        entries[step] |=
            (exponent.testBit((group * window + tooth) * passes + bit) ? 1 : 0) << tooth;
      }
    }
    return entries;
  }

  /** The entries of several uniform exponents. Each of their bits is a random bit of its own. */
  List<int[]> randomEntries(int count) {
    int[] last = lastEntries.get();
    byte[] bytes = Primitives.randomBytes((count * last.length * window + 7) / Byte.SIZE);
    List<int[]> choices = new ArrayList<>(count);
    int next = 0;
    int pool = 0;
    int pooled = 0;
    while (choices.size() < count) {
      int[] entries = new int[last.length];
      for (int step = 0; step < entries.length; step++) {
        for (; pooled < window; pooled += Byte.SIZE) {
          pool |= Byte.toUnsignedInt(bytes[next++]) << pooled;
        }
        entries[step] = last[step] & (pool | (-1 << window));
        pool >>>= window;
        pooled -= window;
      }
      choices.add(entries);
    }
    Arrays.fill(bytes, (byte) 0);
    return choices;
  }

  /** A row in each of the key's parts. Rows do not depend on one another. */
  SquareModulus.FactorRow[] buildRow(int index) {
    int firstEntry = index << rowBits();
    int firstTooth = (firstEntry >> window) * window;
    SquareModulus.FactorRow[] row = new SquareModulus.FactorRow[key.parts().size()];
    for (int i = 0; i < row.length; i++) {
      PaillierKey.KeyPart part = key.parts().get(i);
      List<SquareModulus.Factor> group =
          teeth.get().get(i).subList(firstTooth, firstTooth + window);
      SquareModulus.Factor first = SquareModulus.Factor.ONE;
      for (int tooth = rowBits(); tooth < window; tooth++) {
        if (((firstEntry >> tooth) & 1) == 1) {
          first = first.times(group.get(tooth), part.root());
        }
      }
      row[i] = kernel.subsets(i, first, group.subList(0, rowBits()));
    }
    return row;
  }

  byte[] buildRowBytes(int index) {
    ByteBuffer bytes = ByteBuffer.allocate(rowLength());
    for (SquareModulus.FactorRow part : buildRow(index)) {
      bytes.put(part.toBytes());
      part.free();
    }
    return bytes.array();
  }

  SquareModulus.FactorRow[] loadRow(byte[] bytes) {
    if (bytes.length != rowLength()) {
      throw new BlindsumException("a row of the Paillier cache has the wrong length");
    }
    SquareModulus.FactorRow[] row = new SquareModulus.FactorRow[key.parts().size()];
    int length = bytes.length / row.length;
    Arrays.setAll(
        row, i -> kernel.load(i, Arrays.copyOfRange(bytes, i * length, (i + 1) * length)));
    return row;
  }

  private double cost() {
    return groups() * passes + SQUARING * (passes - 1);
  }

  private int[] findLastEntries() {
    return entriesFor(BigInteger.ONE.shiftLeft(exponentBits).subtract(BigInteger.ONE));
  }

  private List<List<SquareModulus.Factor>> findTeeth() {
    return key.parts().stream().map(this::teethOf).toList();
  }

  private List<SquareModulus.Factor> teethOf(PaillierKey.KeyPart part) {
    List<SquareModulus.Factor> factors = new ArrayList<>();
    BigInteger power = key.maskBase().mod(part.square());
    while (factors.size() < groups() * window) {
      factors.add(SquareModulus.Factor.of(power, part.root(), key.arithmetic()));
      power = key.arithmetic().power(power, BigInteger.ONE.shiftLeft(passes), part.square());
    }
    return factors;
  }
}
