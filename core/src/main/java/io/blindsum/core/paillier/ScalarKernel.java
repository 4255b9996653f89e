package io.blindsum.core.paillier;

import java.math.BigInteger;
import java.util.List;

/** Makes one mask at a time, in the key's {@link BigArithmetic}. */
record ScalarKernel(PaillierKey key) implements MaskKernel {
  @Override
  public int batch() {
    return 1;
  }

  @Override
  public SquareModulus.FactorRow subsets(
      int part, SquareModulus.Factor first, List<SquareModulus.Factor> others) {
    return key.parts().get(part).products().subsets(first, others);
  }

  @Override
  public SquareModulus.FactorRow load(int part, byte[] bytes) {
    return key.parts().get(part).products().load(bytes);
  }

  @Override
  public Comb comb(MaskPlan plan, SquareModulus.FactorRow[][] rows) {
    return choices ->
        List.of(Mask.of(key, key.join(part -> product(plan, rows, choices.get(0), part))));
  }

  private BigInteger product(
      MaskPlan plan, SquareModulus.FactorRow[][] rows, int[] entries, int part) {
    int rowBits = plan.rowBits();
    int inRow = (1 << rowBits) - 1;
    int groups = plan.groups();
    SquareModulus.Product product = key.parts().get(part).products().newProduct();
    // The table is larger than any cache. Misses overlap here, which they cannot across native
    // calls.
    for (int entry : entries) {
      product.prefetch(rows[entry >> rowBits][part], entry & inRow);
    }
    for (int step = 0; step < entries.length; step++) {
      if (step > 0 && step % groups == 0) {
        product.square();
      }
      product.multiply(rows[entries[step] >> rowBits][part], entries[step] & inRow);
    }
    return product.finish();
  }
}
