package io.blindsum.core.paillier;

import io.blindsum.core.internal.Primitives;
import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A built {@link MaskPlan}. Thread-safe, except that {@link #free} must come after all use. */
final class MaskTable {
  private final MaskPlan plan;
  private final SquareModulus.Row[][] rows;

  /** Makes the rows on all cores. If one fails, it frees the others. */
  MaskTable(MaskPlan plan, IntFunction<SquareModulus.Row[]> rowSource) {
    this.plan = plan;
    // A stream that throws does not wait for the rows under way, so failures are kept for later.
    AtomicReference<RuntimeException> failure = new AtomicReference<>();
    this.rows =
        IntStream.range(0, plan.rowCount())
            .parallel()
            .mapToObj(
                index -> {
                  try {
                    return rowSource.apply(index);
                  } catch (RuntimeException e) {
                    failure.set(e);
                    return new SquareModulus.Row[0];
                  }
                })
            .toArray(SquareModulus.Row[][]::new);
    RuntimeException failed = failure.get();
    if (failed != null) {
      free();
      throw failed;
    }
  }

  MaskPlan plan() {
    return plan;
  }

  BigInteger randomExponent() {
    return new BigInteger(plan.exponentBits(), Primitives.RANDOM);
  }

  /** hs^exponent modulo n². */
  BigInteger power(BigInteger exponent) {
    int[] entries = plan.entriesFor(exponent);
    return plan.key().join(part -> product(entries, part));
  }

  private BigInteger product(int[] entries, int part) {
    int rowBits = plan.rowBits();
    int inRow = (1 << rowBits) - 1;
    int groups = plan.groups();
    SquareModulus.Product product = plan.key().parts().get(part).products().newProduct();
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

  void free() {
    for (SquareModulus.Row[] row : rows) {
      for (SquareModulus.Row part : row) {
        part.free();
      }
    }
  }
}
