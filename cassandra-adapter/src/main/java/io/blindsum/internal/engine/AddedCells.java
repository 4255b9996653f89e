package io.blindsum.internal.engine;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.internal.cell.HeaderSum;
import io.blindsum.core.internal.cell.Varints;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the result of the adding aggregate. {@code add_finish} describes the bytes. */
final class AddedCells {
  private static final int SUM_LENGTH = 20;
  private static final int MOST_IDS = 1 << 18;

  private AddedCells() {}

  /**
   * The sum under each header.
   *
   * @throws UnusableSumException if there were too many cells for it
   * @throws BlindsumException if a header or the result itself is damaged
   */
  static Map<CellHeader, HeaderSum> read(ByteBuffer result) {
    ByteBuffer bytes = result.duplicate();
    Map<CellHeader, HeaderSum> byHeader = new LinkedHashMap<>();
    try {
      if (bytes.get() != 0) {
        throw new UnusableSumException(
            UnusableSumException.Remedy.CUT, "it has too many cells or writers for one sum");
      }
      long count = 0;
      while (bytes.hasRemaining()) {
        CellHeader header = CellHeader.of(bytes);
        bytes.position(bytes.position() + CellHeader.LENGTH);
        HeaderSum sum =
            byHeader.computeIfAbsent(
                header, key -> new HeaderSum(Folding.Operation.ADD_WITH_IDS, BigInteger.ZERO));
        count += readStream(bytes, sum, count);
      }
      return byHeader;
    } catch (BufferUnderflowException e) {
      throw malformed();
    }
  }

  private static long readStream(ByteBuffer bytes, HeaderSum sum, long countSoFar) {
    long high = bytes.getLong();
    long low = (long) bytes.getInt() << 32;
    BigInteger values = sum(bytes);
    BigInteger tags = sum(bytes);
    long count = 0;
    long end = 0;
    for (int runs = bytes.getInt(); runs > 0; runs--) {
      long gap = Varints.read(bytes);
      long length = (gap & 1) == 0 ? 1 : Varints.read(bytes);
      long times = (gap & 1) == 0 ? 1 : Varints.read(bytes);
      long start = end + (gap >>> 1);
      if (start >>> 32 != 0 || length > MOST_IDS || times > MOST_IDS) {
        throw malformed();
      }
      count += length * times;
      if (countSoFar + count > MOST_IDS) {
        throw malformed();
      }
      for (long time = 0; time < times; time++) {
        sum.ids.add(high, low | start, length);
      }
      end = start + length;
    }
    sum.add(values, tags, count);
    return count;
  }

  private static BigInteger sum(ByteBuffer bytes) {
    byte[] magnitude = new byte[SUM_LENGTH];
    bytes.get(magnitude);
    return new BigInteger(1, magnitude);
  }

  private static BlindsumException malformed() {
    return new BlindsumException("the server's sum is malformed");
  }
}
