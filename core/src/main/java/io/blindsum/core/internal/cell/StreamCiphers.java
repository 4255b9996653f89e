package io.blindsum.core.internal.cell;

import io.blindsum.core.internal.Primitives;
import java.util.concurrent.ThreadLocalRandom;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;

/**
 * AES-GCM ciphers, each kept for one stream's key. A cipher that changes keys redoes its key
 * schedule, which takes twice as long as opening a cell, and a scan meets the streams of a table's
 * writers in any order. Not thread-safe.
 */
final class StreamCiphers {
  private final SecretKey[] keys;
  private final Cipher[] ciphers;
  private int count;

  StreamCiphers(int capacity) {
    keys = new SecretKey[capacity];
    ciphers = new Cipher[capacity];
  }

  /** The cipher that had this very key last, or else any. The caller must initialise it. */
  @SuppressWarnings("ReferenceEquality") // A stream has one key object, and a miss only costs time.
  Cipher cipherFor(SecretKey key) {
    for (int i = 0; i < count; i++) {
      if (keys[i] == key) {
        return ciphers[i];
      }
    }
    if (count < keys.length) {
      ciphers[count] = Primitives.newGcm();
      keys[count] = key;
      return ciphers[count++];
    }
    int replaced = ThreadLocalRandom.current().nextInt(count);
    keys[replaced] = key;
    return ciphers[replaced];
  }
}
