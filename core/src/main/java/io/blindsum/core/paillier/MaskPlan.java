package io.blindsum.core.paillier;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Lazy;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The shape of a mask table: row j holds hs^(d·2^(w·j)) for each digit d from 1 to 2^w - 1, so that
 * a mask takes one product a row and no squaring. Thread-safe.
 */
final class MaskPlan {
  private static final int WIDEST = 16;

  private final PaillierKey key;
  private final int exponentBits;
  private final int window;
  private final Lazy<List<BigInteger[]>> rowBases = new Lazy<>(this::findRowBases);

  MaskPlan(PaillierKey key, int exponentBits, int window) {
    this.key = key;
    this.exponentBits = exponentBits;
    this.window = window;
  }

  /** The widest plan within a number of bytes, or the narrowest of all. */
  static MaskPlan within(long budget, PaillierKey key, int exponentBits) {
    MaskPlan plan = new MaskPlan(key, exponentBits, WIDEST);
    while (plan.window > 1 && plan.bytes() > budget) {
      plan = new MaskPlan(key, exponentBits, plan.window - 1);
    }
    return plan;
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

  int rowCount() {
    return (exponentBits + window - 1) / window;
  }

  int rowEntries() {
    return (1 << window) - 1;
  }

  int rowLength() {
    return rowEntries() * (key.n().bitLength() / 4);
  }

  long bytes() {
    return (long) rowCount() * rowLength();
  }

  /** A row in each of the key's parts. Rows do not depend on one another. */
  SquareModulus.Row[] buildRow(int index) {
    SquareModulus.Row[] row = new SquareModulus.Row[key.parts().size()];
    for (int i = 0; i < row.length; i++) {
      PaillierKey.Part part = key.parts().get(i);
      BigInteger base = rowBases.get().get(i)[index];
      row[i] =
          part.products()
              .powers(SquareModulus.Factor.of(base, part.root(), key.arithmetic()), rowEntries());
    }
    return row;
  }

  byte[] buildRowBytes(int index) {
    ByteBuffer bytes = ByteBuffer.allocate(rowLength());
    for (SquareModulus.Row part : buildRow(index)) {
      bytes.put(part.toBytes());
      part.free();
    }
    return bytes.array();
  }

  SquareModulus.Row[] loadRow(byte[] bytes) {
    if (bytes.length != rowLength()) {
      throw new BlindsumException("a row of the Paillier cache has the wrong length");
    }
    SquareModulus.Row[] row = new SquareModulus.Row[key.parts().size()];
    int length = bytes.length / row.length;
    Arrays.setAll(
        row,
        i ->
            key.parts()
                .get(i)
                .products()
                .load(Arrays.copyOfRange(bytes, i * length, (i + 1) * length)));
    return row;
  }

  private List<BigInteger[]> findRowBases() {
    BigInteger radix = BigInteger.ONE.shiftLeft(window);
    List<BigInteger[]> all = new ArrayList<>();
    for (PaillierKey.Part part : key.parts()) {
      BigInteger[] bases = new BigInteger[rowCount()];
      bases[0] = key.maskBase().mod(part.square());
      for (int j = 1; j < bases.length; j++) {
        bases[j] = key.arithmetic().power(bases[j - 1], radix, part.square());
      }
      all.add(bases);
    }
    return all;
  }
}
