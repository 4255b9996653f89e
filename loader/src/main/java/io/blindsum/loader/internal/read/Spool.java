package io.blindsum.loader.internal.read;

import io.blindsum.core.internal.Primitives;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Keeps a stream that can be read only once, so that it can be read again. It goes to a temporary
 * file under AES-256-CTR, with a key that is used for nothing else and never leaves memory. On Unix
 * the file has no name from the moment it is opened. Not thread-safe.
 */
final class Spool implements Closeable {
  private final SecretKeySpec key;
  private final Cipher encryption;
  private final FileChannel file;

  Spool() throws IOException {
    key = new SecretKeySpec(Primitives.randomBytes(Primitives.KEY_LENGTH), "AES");
    encryption = cipher(Cipher.ENCRYPT_MODE);
    file =
        FileChannel.open(
            Files.createTempFile("blindsum-", ".spool"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Passes a stream on, and keeps the blocks that are read from it. */
  InputStream keeping(InputStream stream) {
    return new FilterInputStream(stream) {
      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = in.read(target, offset, length);
        if (count > 0) {
          ByteBuffer encrypted = ByteBuffer.wrap(encryption.update(target, offset, count));
          while (encrypted.hasRemaining()) {
            file.write(encrypted);
          }
        }
        return count;
      }
    };
  }

  InputStream open() {
    Cipher decryption = cipher(Cipher.DECRYPT_MODE);
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = file.read(ByteBuffer.wrap(target, offset, length), position);
        if (count > 0) {
          position += count;
          System.arraycopy(decryption.update(target, offset, count), 0, target, offset, count);
        }
        return count;
      }
    };
  }

  private Cipher cipher(int mode) {
    try {
      Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(mode, key, new IvParameterSpec(new byte[16]));
      return cipher;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has AES-CTR", e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
