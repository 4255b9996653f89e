package io.blindsum.core.cell;

import io.blindsum.core.BlindsumException;
import java.math.BigInteger;

/**
 * How the server adds up the summands that share a header, and how the client decrypts and checks
 * the result. Implementations are thread-safe.
 *
 * <p>Each {@code decrypt} takes the number of cells that the same server pass counted, returns the
 * sum times 10^scale, and throws {@link BlindsumException} if the sum is damaged.
 */
public sealed interface Folding {
  /** The three kinds of folding, as one who has no key tells them apart. */
  enum Operation {
    ADD_WITH_IDS,
    MULTIPLY_MODULO,
    NATIVE_SUM
  }

  /**
   * A cell's last 32 bytes are two 16-byte big-endian numbers, the value and the tag. Add each up,
   * whole or modulo 2^127 - 1, and collect the ids that follow the headers.
   */
  non-sealed interface AddWithIds extends Folding {
    int LENGTH = 32;

    BigInteger decrypt(BigInteger valueSum, BigInteger tagSum, IdRuns ids, long count);
  }

  /** A cell's last {@link #length} bytes are an unsigned big-endian number. Multiply them. */
  non-sealed interface MultiplyModulo extends Folding {
    int length();

    BigInteger modulus();

    BigInteger decrypt(BigInteger product, long count);
  }

  /** Add whole cells as big-endian integers, at most {@link #maxCells} of them at a time. */
  non-sealed interface NativeSum extends Folding {
    int maxCells();

    /**
     * The header that all cells of a sum share. Throws if they differ, or the sum is damaged. The
     * count may be past {@link #maxCells}, since that header's folding may take more.
     */
    CellHeader header(BigInteger sum, long count);

    Summand decrypt(BigInteger sum, long count);
  }
}
