package io.blindsum.core.scheme;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.Folding;
import java.util.Arrays;

/**
 * One stored form of a scheme's summands, frozen once released. A cell ends with its summand and
 * then its trailer, so both lie at a fixed distance from the end. Implementations are thread-safe.
 */
public interface SummandFormat {
  /** The header's kind byte. Blindsum keeps 0 to 127; other schemes take 128 to 255. */
  int kind();

  /** What a key version of cell format 1 writes in this format's place. */
  default SummandFormat inFirstCellFormat() {
    return this;
  }

  /** The summand's length in bytes, without the trailer. */
  int length();

  /** Bytes after the summand that may depend on all the rest of the cell. */
  default int trailerLength() {
    return 0;
  }

  /** The kind of {@link SchemeKey#folding} that its keys give. */
  default Folding.Operation operation() {
    return Folding.Operation.NATIVE_SUM;
  }

  /** The {@link Folding.NativeSum#maxCells} of its keys, for one who adds cells with no key. */
  default int maxCells() {
    return Integer.MAX_VALUE;
  }

  /** Integer summands must be smaller in magnitude than 2 to this power. At least 64. */
  int limitBits();

  /** Whether a write may take long enough that it must stay off I/O threads. */
  boolean isSlow();

  /** Whether writes use tables that are worth keeping in a cache file. */
  default boolean hasCaches() {
    return false;
  }

  /**
   * Checks a stored cell's trailer, and returns what stands for its summand in the associated data:
   * the same bytes that the writer gave {@link CellDraft#seal}. By default, the summand itself.
   *
   * @param cell exactly one whole cell, long enough for its summand and trailer, which must not be
   *     changed
   * @throws io.blindsum.core.BlindsumException if the trailer is wrong
   */
  default byte[] digest(byte[] cell, int summandOffset) {
    return Arrays.copyOfRange(cell, summandOffset, summandOffset + length());
  }

  /** The full key. The same 32-byte seed must give the same secret key in every release. */
  SchemeKey secretKey(byte[] seed);

  /** A key that only writes, from the bytes of {@link SchemeKey#publicKey}. */
  SchemeKey publicKey(byte[] encoded);

  /** How summands add up, from the bytes of {@link SchemeKey#sumKey}, if its keys give any. */
  default Folding folding(byte[] sumKey) {
    throw new BlindsumException("the scheme has no key for the sums of one column");
  }
}
