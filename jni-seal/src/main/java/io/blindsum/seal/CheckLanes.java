package io.blindsum.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.SchemeColumn;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * The lanes count, h and h² of a column's cells, which tell a reader what the server added up. The
 * number h is the header followed by a four-byte hash of the column's type and context. Immutable.
 *
 * <pre>
 * count | h | h² | carry | residue
 * </pre>
 *
 * Cells of every layout end with these lanes. Offsets count from the first.
 */
final class CheckLanes {
  static final int COUNT = 0;
  static final int H = COUNT + Long.BYTES;
  static final int H_SQUARED = H + 24;

  /** Zero in a cell. It takes what overflows from the residues of a sum. */
  static final int CARRY = H_SQUARED + 40;

  /** The trailer, which makes the whole cell a multiple of 2^61 - 1. */
  static final int RESIDUE = CARRY + Long.BYTES;

  static final int LENGTH = RESIDUE + Long.BYTES;

  private static final int H_LENGTH = CellHeader.LENGTH + Integer.BYTES;

  private final BigInteger h;
  private final byte[] lanes = new byte[CARRY];

  CheckLanes(SchemeColumn column) {
    String name = column.spec().cqlType() + "\0" + column.spec().context();
    byte[] hash = Primitives.sha256().digest(name.getBytes(UTF_8));
    ByteBuffer bytes = ByteBuffer.allocate(H_LENGTH).put(column.header().toBytes());
    h = new BigInteger(1, bytes.put(hash, 0, Integer.BYTES).array());
    put(BigInteger.ONE, COUNT, H);
    put(h, H, H_SQUARED);
    put(h.multiply(h), H_SQUARED, CARRY);
  }

  BigInteger h() {
    return h;
  }

  void write(ByteBuffer cell, int offset) {
    cell.put(offset, lanes);
  }

  private void put(BigInteger number, int from, int to) {
    Primitives.putUnsigned(number, lanes, from, to - from);
  }
}
