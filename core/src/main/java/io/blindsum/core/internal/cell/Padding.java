package io.blindsum.core.internal.cell;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Hides a value's length: the value, one byte 0x80, then zeros. */
final class Padding {
  private static final byte MARK = (byte) 0x80;
  private static final int LEAST_STEP = 32;

  private Padding() {}

  /** Steps of 32 bytes, and from 512 bytes on, eight steps to each doubling. */
  static int roundedLength(int valueLength) {
    int step = Math.max(LEAST_STEP, Integer.highestOneBit(valueLength) / 8);
    return Math.addExact(valueLength - valueLength % step, step);
  }

  static byte[] pad(ByteBuffer value, int paddedLength) {
    byte[] padded = new byte[paddedLength];
    value.get(value.position(), padded, 0, value.remaining());
    padded[value.remaining()] = MARK;
    return padded;
  }

  static ByteBuffer unpad(byte[] padded) {
    int end = padded.length - 1;
    while (end >= 0 && padded[end] == 0) {
      end--;
    }
    if (end < 0 || padded[end] != MARK) {
      throw CellLayout.damaged();
    }
    return ByteBuffer.wrap(Arrays.copyOf(padded, end));
  }
}
