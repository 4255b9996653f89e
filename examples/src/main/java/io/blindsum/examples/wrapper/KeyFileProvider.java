package io.blindsum.examples.wrapper;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperProvider;
import io.blindsum.core.keys.KeyWrapperSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** {@code key-file:FILE}: AES key wrap under the 32 bytes of a file, such as a mounted secret. */
public final class KeyFileProvider implements KeyWrapperProvider {
  @Override
  public String scheme() {
    return "key-file";
  }

  @Override
  public KeyWrapper create(KeyWrapperSettings settings) {
    Path file = settings.file();
    return new KeyWrapper() {
      @Override
      public byte[] wrap(byte[] key) {
        return apply(Cipher.ENCRYPT_MODE, file, key);
      }

      @Override
      public byte[] unwrap(byte[] wrapped) {
        return apply(Cipher.DECRYPT_MODE, file, wrapped);
      }
    };
  }

  private static byte[] apply(int mode, Path file, byte[] input) {
    try {
      byte[] master = Files.readAllBytes(file);
      if (master.length != 32) {
        throw new BlindsumException(file + " must hold 32 random bytes");
      }
      Cipher cipher = Cipher.getInstance("AES/KW/NoPadding");
      cipher.init(mode, new SecretKeySpec(master, "AES"));
      return cipher.doFinal(input);
    } catch (IOException e) {
      throw new BlindsumException("the key file " + file + " cannot be read", e);
    } catch (GeneralSecurityException e) {
      throw new BlindsumException("the key in " + file + " does not open it", e);
    }
  }
}
