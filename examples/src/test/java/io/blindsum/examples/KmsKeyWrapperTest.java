package io.blindsum.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.examples.kms.Kms;
import io.blindsum.examples.kms.KmsKeyWrapper;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KmsKeyWrapperTest {
  /** Stands in for a provider, with one AES key for each name. */
  private static final class MemoryKms implements Kms {
    private static final int NONCE = 12;

    private final SecureRandom random = new SecureRandom();
    private final Map<String, byte[]> keys = new HashMap<>();

    @Override
    public byte[] encrypt(String keyName, byte[] plaintext, String context) throws IOException {
      byte[] nonce = bytes(NONCE);
      byte[] sealed = apply(Cipher.ENCRYPT_MODE, keyName, nonce, plaintext, context);
      return ByteBuffer.allocate(NONCE + sealed.length).put(nonce).put(sealed).array();
    }

    @Override
    public byte[] decrypt(String keyName, byte[] ciphertext, String context) throws IOException {
      byte[] sealed = Arrays.copyOfRange(ciphertext, NONCE, ciphertext.length);
      return apply(Cipher.DECRYPT_MODE, keyName, Arrays.copyOf(ciphertext, NONCE), sealed, context);
    }

    private byte[] apply(int mode, String keyName, byte[] nonce, byte[] input, String context)
        throws IOException {
      byte[] key = keys.computeIfAbsent(keyName, name -> bytes(32));
      try {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, nonce));
        cipher.updateAAD(context.getBytes(UTF_8));
        return cipher.doFinal(input);
      } catch (GeneralSecurityException e) {
        throw new IOException("access denied", e);
      }
    }

    private byte[] bytes(int length) {
      byte[] bytes = new byte[length];
      random.nextBytes(bytes);
      return bytes;
    }
  }

  @Test
  void should_open_the_keyring_only_with_the_key_that_wrapped_it(@TempDir Path directory) {
    Kms kms = new MemoryKms();
    Path file = directory.resolve("blindsum.keys");

    KeyWrapper wrapper = new KmsKeyWrapper(kms, "alias/payroll");
    KeyringFile.create(file, Keyring.generate(), wrapper);
    Policy policy = Policy.builder().withKeyringFile(file).build();
    Keyring keyring = policy.openKeyring(wrapper);

    assertThat(KeyringFile.open(file, new KmsKeyWrapper(kms, "alias/payroll")).id())
        .isEqualTo(keyring.id());
    assertThatThrownBy(() -> policy.openKeyring(new KmsKeyWrapper(kms, "alias/other")))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining("alias/other");
  }
}
