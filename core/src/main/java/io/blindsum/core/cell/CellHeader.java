package io.blindsum.core.cell;

import io.blindsum.core.BlindsumException;
import java.nio.ByteBuffer;

/**
 * The first {@value #LENGTH} bytes of every cell. Only summands with equal headers may be folded
 * together. A header is not authenticated until its cell is opened.
 *
 * @param format {@link #UNBOUND} or {@link #ROW_BOUND}
 * @param kind {@link #SEALED}, {@link #EQUALITY} or a summand format's kind
 * @param scale the power of ten in the summand; 0 where there is none
 */
public record CellHeader(int format, int keyVersion, int keyringId, int kind, int scale) {
  public static final int LENGTH = 12;

  /** The length of the id that follows the header in all but equality cells. */
  public static final int ID_LENGTH = 16;

  public static final int SEALED = 1;
  public static final int EQUALITY = 2;

  /** The format of every equality cell, and of all cells under the first release's key versions. */
  public static final int UNBOUND = 1;

  /** The format of cells that open only in the row that they were written to. */
  public static final int ROW_BOUND = 2;

  /**
   * Reads the header of a cell, or a bare header, without moving the buffer's position.
   *
   * @throws BlindsumException if the bytes are not a header
   */
  public static CellHeader of(ByteBuffer cell) {
    if (cell.remaining() < LENGTH) {
      throw new BlindsumException("the stored value is too short to be a Blindsum cell");
    }
    byte[] bytes = new byte[LENGTH];
    cell.get(cell.position(), bytes);
    if (bytes[0] != UNBOUND && bytes[0] != ROW_BOUND) {
      throw new BlindsumException(
          "the stored value is not a Blindsum cell, or is from a newer release");
    }
    ByteBuffer fields = ByteBuffer.wrap(bytes);
    if (parity(bytes) != 0 || fields.getInt(1) < 1) {
      throw new BlindsumException("the cell's header is damaged");
    }
    return new CellHeader(
        bytes[0], fields.getInt(1), fields.getInt(5), bytes[9] & 0xff, bytes[10] & 0xff);
  }

  public byte[] toBytes() {
    byte[] bytes =
        ByteBuffer.allocate(LENGTH)
            .put((byte) format)
            .putInt(keyVersion)
            .putInt(keyringId)
            .put((byte) kind)
            .put((byte) scale)
            .array();
    // Server-side sums never open a cell, so a damaged scale must show in the header itself.
    bytes[LENGTH - 1] = parity(bytes);
    return bytes;
  }

  public boolean hasSummand() {
    return kind != SEALED && kind != EQUALITY;
  }

  private static byte parity(byte[] bytes) {
    int parity = 0;
    for (byte each : bytes) {
      parity ^= each;
    }
    return (byte) parity;
  }
}
