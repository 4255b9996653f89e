package io.blindsum.core.internal.cell;

import io.blindsum.core.cell.IdRuns;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The byte form of a partial sum's ids, in which a scattered id takes one to three bytes.
 *
 * <p>It is a list of varints. A zero is followed by the 12 bytes of a stream. Any other is a run in
 * that stream: 1 + 2 × its distance from the start of the run before, and 1 more if its length
 * follows, which is otherwise 1.
 */
final class IdRunsFormat implements IdRuns.Visitor {
  private static final int NEW_STREAM = 0;

  /** A stream and a run with its length. */
  private static final int LONGEST_ENTRY = 1 + CellLayout.STREAM_LENGTH + 2 * Varints.LONGEST;

  private ByteBuffer out = ByteBuffer.allocate(256);
  private long lastHigh;
  private long lastLow;

  private IdRunsFormat() {}

  static byte[] write(IdRuns ids) {
    IdRunsFormat writer = new IdRunsFormat();
    ids.forEachRun(writer);
    return Arrays.copyOf(writer.out.array(), writer.out.position());
  }

  /** Reads runs until {@code ids} has {@code count} ids. */
  static void read(ByteBuffer in, long count, IdRuns ids) {
    long high = 0;
    long low = 0;
    while (ids.count() < count) {
      long code = Varints.read(in);
      if (code == NEW_STREAM) {
        high = in.getLong();
        low = (long) in.getInt() << Integer.SIZE;
      } else {
        low += (code - 1) >>> 1;
        ids.add(high, low, code % 2 == 0 ? Varints.read(in) : 1);
      }
    }
  }

  @Override
  public void visit(long high, long low, long length) {
    if (out.remaining() < LONGEST_ENTRY) {
      out = ByteBuffer.allocate(Math.multiplyExact(2, out.capacity())).put(out.flip());
    }
    int streamEnd = (int) (low >>> Integer.SIZE);
    if (out.position() == 0 || high != lastHigh || streamEnd != (int) (lastLow >>> Integer.SIZE)) {
      Varints.write(out, NEW_STREAM);
      out.putLong(high).putInt(streamEnd);
      lastHigh = high;
      lastLow = (long) streamEnd << Integer.SIZE;
    }
    Varints.write(out, 2 * (low - lastLow) + (length == 1 ? 1 : 2));
    if (length != 1) {
      Varints.write(out, length);
    }
    lastLow = low;
  }
}
