package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The server's {@code sum(blobAsVarint(cell))}, after every check that needs no key. The server
 * adds any bytes blindly, so these checks are all that stands between damage and a wrong number.
 */
final class LaneSum {
  private final byte[] bytes;
  private final int start;
  private final BigInteger h;

  /**
   * Checks a sum against the number of cells that the same pass counted.
   *
   * @throws BlindsumException unless it is a sum of that many whole cells that share one h
   */
  LaneSum(BigInteger sum, long count) {
    if (count < 1 || count > Lanes.MOST_CELLS) {
      throw new BlindsumException(
          "a sum of lattice cells must cover from 1 to " + Lanes.MOST_CELLS + ", not " + count);
    }
    bytes = sum.toByteArray();
    start = bytes.length - Lanes.LENGTH;
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    if (sum.signum() <= 0 || start < 0 || Mersenne61.of(buffer, 0, bytes.length) != 0) {
      throw new BlindsumException("the sum holds a cell that is damaged, or is not a lattice cell");
    }
    if (buffer.getLong(start + Lanes.COUNT) != count) {
      throw new BlindsumException("the sum holds a cell that is empty, damaged or of another kind");
    }
    BigInteger cells = BigInteger.valueOf(count);
    BigInteger sumOfH = lane(Lanes.H, Lanes.H_SQUARED);
    // The variance of the h's is zero only if they are all equal.
    if (!cells.multiply(lane(Lanes.H_SQUARED, Lanes.CARRY)).equals(sumOfH.multiply(sumOfH))) {
      throw new BlindsumException(
          "the sum mixes cells of different key versions, schemes, scales or columns");
    }
    h = sumOfH.divide(cells);
  }

  BigInteger h() {
    return h;
  }

  CellHeader header() {
    return CellHeader.of(ByteBuffer.wrap(h.toByteArray()));
  }

  /** Returns the ciphertext. A full lane uses its top bit, so lanes are read as unsigned. */
  long[] residues(LatticeParameters parameters) {
    List<Long> primes = parameters.seal().primes();
    long[] residues = Lanes.unpack(bytes, start, new long[Lanes.ROWS * Lanes.DEGREE]);
    for (int row = 0; row < Lanes.ROWS; row++) {
      long prime = primes.get(row % primes.size());
      for (int i = row * Lanes.DEGREE; i < (row + 1) * Lanes.DEGREE; i++) {
        residues[i] = Long.remainderUnsigned(residues[i], prime);
      }
    }
    return residues;
  }

  private BigInteger lane(int from, int to) {
    return new BigInteger(1, bytes, start + from, to - from);
  }
}
