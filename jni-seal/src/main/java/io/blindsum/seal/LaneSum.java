package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * The server's {@code sum(blobAsVarint(cell))}, after every check that needs no key. The server
 * adds any bytes blindly, so these checks are all that stands between damage and a wrong number.
 * They are the same for every layout, so they can tell which one the cells have.
 */
final class LaneSum {
  private final byte[] bytes;
  private final int checks;
  private final long count;
  private final BigInteger h;

  /**
   * Checks a sum against the number of cells that the same pass counted.
   *
   * @throws BlindsumException unless it is a sum of that many whole cells that share one h
   */
  LaneSum(BigInteger sum, long count) {
    if (count < 1) {
      throw new BlindsumException("a sum of lattice cells must cover at least one");
    }
    this.count = count;
    bytes = sum.toByteArray();
    checks = bytes.length - CheckLanes.LENGTH;
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    if (sum.signum() <= 0 || checks < 0 || Mersenne61.of(buffer, 0, bytes.length) != 0) {
      throw damaged();
    }
    if (buffer.getLong(checks + CheckLanes.COUNT) != count) {
      throw new BlindsumException("the sum holds a cell that is empty, damaged or of another kind");
    }
    BigInteger cells = BigInteger.valueOf(count);
    BigInteger sumOfH = lane(CheckLanes.H, CheckLanes.H_SQUARED);
    // The variance of the h's is zero only if they are all equal.
    if (!cells
        .multiply(lane(CheckLanes.H_SQUARED, CheckLanes.CARRY))
        .equals(sumOfH.multiply(sumOfH))) {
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

  /**
   * Returns the ciphertext.
   *
   * @throws BlindsumException if the sum has too many cells to be exact in that format
   */
  long[] residues(LatticeFormat format) {
    Lanes lanes = format.lanes();
    if (count > lanes.mostCells) {
      throw new BlindsumException(
          "a sum of these cells must cover at most " + lanes.mostCells + ", not " + count);
    } else if (bytes.length < lanes.length()) {
      throw damaged();
    }
    return lanes.unpackSum(
        bytes, bytes.length - lanes.length(), format.parameters().seal().primes());
  }

  private BigInteger lane(int from, int to) {
    return new BigInteger(1, bytes, checks + from, to - from);
  }

  private static BlindsumException damaged() {
    return new BlindsumException("the sum holds a cell that is damaged, or is not a lattice cell");
  }
}
