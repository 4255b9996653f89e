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
 */
final class CheckLanes {
  private static final int H_LENGTH = CellHeader.LENGTH + Integer.BYTES;

  private final BigInteger h;
  private final byte[] lanes = new byte[Lanes.CARRY - Lanes.COUNT];

  CheckLanes(SchemeColumn column) {
    String name = column.spec().cqlType() + "\0" + column.spec().context();
    byte[] hash = Primitives.sha256().digest(name.getBytes(UTF_8));
    ByteBuffer bytes = ByteBuffer.allocate(H_LENGTH).put(column.header().toBytes());
    h = new BigInteger(1, bytes.put(hash, 0, Integer.BYTES).array());
    put(BigInteger.ONE, Lanes.COUNT, Lanes.H);
    put(h, Lanes.H, Lanes.H_SQUARED);
    put(h.multiply(h), Lanes.H_SQUARED, Lanes.CARRY);
  }

  BigInteger h() {
    return h;
  }

  void write(ByteBuffer cell, int summandOffset) {
    cell.put(summandOffset + Lanes.COUNT, lanes);
  }

  private void put(BigInteger number, int from, int to) {
    Primitives.putUnsigned(number, lanes, from - Lanes.COUNT, to - from);
  }
}
