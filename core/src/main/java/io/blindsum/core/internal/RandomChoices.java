package io.blindsum.core.internal;

import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/** Secure random choices, drawn in blocks so that each costs little. Not thread-safe. */
public final class RandomChoices implements RandomGenerator {
  private final ByteBuffer block = ByteBuffer.allocate(64).position(64);

  @Override
  public int nextInt() {
    if (!block.hasRemaining()) {
      Primitives.RANDOM.nextBytes(block.clear().array());
    }
    return block.getInt();
  }

  @Override
  public long nextLong() {
    return ((long) nextInt() << Integer.SIZE) | Integer.toUnsignedLong(nextInt());
  }
}
