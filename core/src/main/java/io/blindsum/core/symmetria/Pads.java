package io.blindsum.core.symmetria;

import io.blindsum.core.internal.Primitives;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;

/** Symmetria's pseudorandom functions F and G, from AES. Not thread-safe. */
final class Pads {
  /** The ids that one call of a function covers, once they are seen to come in order. */
  static final int WINDOW = 32;

  private static final int BLOCK = 16;

  private final Cipher valueFunction;
  private final Cipher tagFunction;
  private final ByteBuffer ids = ByteBuffer.allocate(WINDOW * BLOCK);
  private final ByteBuffer values = ByteBuffer.allocate(WINDOW * BLOCK);
  private final ByteBuffer tags = ByteBuffer.allocate(WINDOW * BLOCK);

  // The buffers hold F and G of this many ids in a row, from this one on.
  private int known;
  private long firstHigh;
  private long firstLow;

  Pads(byte[] valueKey, byte[] tagKey) {
    valueFunction = Primitives.newBlockFunction(valueKey);
    tagFunction = Primitives.newBlockFunction(tagKey);
  }

  /**
   * Adds F(i) - F(i + length) and G(i) - G(i + length): the pads of a whole run, which telescope.
   */
  void addRun(long high, long low, long length, Residue value, Residue tag) {
    ids.putLong(0, high).putLong(8, low).putLong(16, high).putLong(24, low + length);
    evaluate(2);
    addDifferences(0, value, tag);
  }

  /**
   * Adds the pads of one id. Neighbours share a block, so for a writer whose ids come in order a
   * window halves the blocks and spares most calls. Scattered ids cost what {@link #addRun} does.
   */
  void add(long high, long low, Residue value, Residue tag) {
    long place = low - firstLow;
    boolean inWindow = high == firstHigh && place >= 0 && place < known;
    if (!inWindow || place == known - 1) {
      evaluateFrom(high, low, inWindow ? WINDOW : 2);
      place = 0;
    }
    addDifferences((int) place * BLOCK, value, tag);
  }

  private void evaluateFrom(long high, long low, int count) {
    for (int i = 0; i < count; i++) {
      ids.putLong(i * BLOCK, high).putLong(i * BLOCK + 8, low + i);
    }
    evaluate(count);
    firstHigh = high;
    firstLow = low;
    known = count;
  }

  private void evaluate(int count) {
    known = 0; // This overwrites the window.
    try {
      valueFunction.update(ids.array(), 0, count * BLOCK, values.array(), 0);
      tagFunction.update(ids.array(), 0, count * BLOCK, tags.array(), 0);
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
  }

  private void addDifferences(int offset, Residue value, Residue tag) {
    addDifference(values, offset, value);
    addDifference(tags, offset, tag);
  }

  private static void addDifference(ByteBuffer outputs, int offset, Residue sum) {
    sum.add(outputs.getLong(offset), outputs.getLong(offset + 8));
    sum.subtract(outputs.getLong(offset + 16), outputs.getLong(offset + 24));
  }
}
