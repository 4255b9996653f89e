package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import java.nio.ByteBuffer;

/**
 * The numbers in a list of cell ids: below 2^35, in seven bits to a byte, with the lowest first.
 */
public final class Varints {
  static final int LONGEST = 5;

  private Varints() {}

  static void write(ByteBuffer out, long number) {
    long rest = number;
    for (; rest > 127; rest >>>= 7) {
      out.put((byte) (rest | 128));
    }
    out.put((byte) rest);
  }

  /** Reads one, and moves the buffer's position past it. */
  public static long read(ByteBuffer in) {
    long number = 0;
    for (int shift = 0; shift < 7 * LONGEST; shift += 7) {
      byte next = in.get();
      number |= (long) (next & 127) << shift;
      if (next >= 0) {
        return number;
      }
    }
    throw new BlindsumException("the sum's list of cell ids is malformed");
  }
}
