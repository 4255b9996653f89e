package io.blindsum.core.symmetria;

import io.blindsum.core.internal.Primitives;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;

/** Symmetria's pseudorandom functions F and G, from AES. Not thread-safe. */
final class Pads {
  private static final int BLOCK = 16;

  private final Cipher valueFunction;
  private final Cipher tagFunction;
  private final ByteBuffer ids = ByteBuffer.allocate(2 * BLOCK);
  private final ByteBuffer outputs = ByteBuffer.allocate(2 * BLOCK);

  Pads(byte[] valueKey, byte[] tagKey) {
    valueFunction = Primitives.newBlockFunction(valueKey);
    tagFunction = Primitives.newBlockFunction(tagKey);
  }

  /**
   * Adds F(i) - F(i + length) and G(i) - G(i + length): the pads of a whole run, which telescope.
   */
  void addRun(long high, long low, long length, Residue value, Residue tag) {
    ids.putLong(0, high).putLong(8, low).putLong(16, high).putLong(24, low + length);
    addDifference(valueFunction, value);
    addDifference(tagFunction, tag);
  }

  private void addDifference(Cipher function, Residue sum) {
    try {
      function.update(ids.array(), 0, 2 * BLOCK, outputs.array(), 0);
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
    sum.add(outputs.getLong(0), outputs.getLong(8));
    sum.subtract(outputs.getLong(16), outputs.getLong(24));
  }
}
