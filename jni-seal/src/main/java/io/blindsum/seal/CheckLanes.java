package io.blindsum.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.cell.CellHeader;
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
    byte[] hash = PackedMask.newDigest().digest(name.getBytes(UTF_8));
    ByteBuffer bytes = ByteBuffer.allocate(H_LENGTH).put(column.header().toBytes());
    h = new BigInteger(1, bytes.put(hash, 0, Integer.BYTES).array());
    putBefore(Lanes.H, BigInteger.ONE);
    putBefore(Lanes.H_SQUARED, h);
    putBefore(Lanes.CARRY, h.multiply(h));
  }

  BigInteger h() {
    return h;
  }

  void write(ByteBuffer cell, int summandOffset) {
    cell.put(summandOffset + Lanes.COUNT, lanes);
  }

  private void putBefore(int nextLane, BigInteger number) {
    byte[] bytes = number.toByteArray();
    System.arraycopy(bytes, 0, lanes, nextLane - Lanes.COUNT - bytes.length, bytes.length);
  }
}
