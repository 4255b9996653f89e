package io.blindsum.core.paillier;

import io.blindsum.core.internal.Primitives;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    // Each digit is read as part of a whole int, so the last one needs room after it.
    ByteBuffer digits =
        ByteBuffer.wrap(
                LittleEndian.write(exponent, plan.exponentBits() / Byte.SIZE + Integer.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN);
    return plan.key()
        .join(
            part -> {
              SquareModulus.Product product = plan.key().parts().get(part).products().newProduct();
              for (int j = 0; j < rows.length; j++) {
                int bit = j * plan.window();
                int digit =
                    (digits.getInt(bit / Byte.SIZE) >>> (bit % Byte.SIZE)) & plan.rowEntries();
                if (digit != 0) {
                  product.multiply(rows[j][part], digit - 1);
                }
              }
              return product.finish();
            });
  }

  void free() {
    for (SquareModulus.Row[] row : rows) {
      for (SquareModulus.Row part : row) {
        part.free();
      }
    }
  }
}
