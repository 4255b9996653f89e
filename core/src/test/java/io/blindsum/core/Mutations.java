package io.blindsum.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** Seeded damage for fuzzing. A result can equal its input. */
public final class Mutations {
  private static final int[] EDGES = {0, 1, -1, 0xffff, Integer.MAX_VALUE, Integer.MIN_VALUE};

  private Mutations() {}

  public static byte[] of(byte[] original, Random random) {
    byte[] bytes = original.clone();
    for (int left = 1 + random.nextInt(3); left > 0 && bytes.length > 4; left--) {
      // Half of all changes go to the start, where the lengths and tags are.
      int at =
          random.nextInt(random.nextBoolean() ? bytes.length - 4 : Math.min(bytes.length - 4, 64));
      switch (random.nextInt(5)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt();
        case 2 -> ByteBuffer.wrap(bytes).putInt(at, EDGES[random.nextInt(EDGES.length)]);
        case 3 -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length + 64));
        default -> System.arraycopy(bytes, at + 1, bytes, at, bytes.length - at - 1);
      }
    }
    return bytes;
  }

  /** Runs a reader that must succeed or throw our exception, within a few megabytes. */
  public static boolean isAccepted(Runnable reader) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    boolean accepted = true;
    try {
      reader.run();
    } catch (BlindsumException e) {
      accepted = false;
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(32 << 20);
    return accepted;
  }
}
