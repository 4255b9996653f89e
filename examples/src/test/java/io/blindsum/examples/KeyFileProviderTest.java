package io.blindsum.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFileProviderTest {
  @Test
  void should_seal_a_keyring_that_only_the_same_key_opens(@TempDir Path directory)
      throws IOException {
    Path master = Files.write(directory.resolve("master.key"), new SecureRandom().generateSeed(32));
    Path file = directory.resolve("blindsum.keys");
    Keyring keyring = Keyring.generate();

    Policy policy =
        Policy.builder().withKeyringFile(file).withKeyWrapper("key-file:" + master).build();
    KeyringFile.create(file, keyring, policy.keyWrapper());

    assertThat(policy.openKeyring().id()).isEqualTo(keyring.id());
    Files.write(master, new byte[32]);
    assertThatThrownBy(policy::openKeyring).hasMessageContaining("does not open it");
    Files.write(master, new byte[5]);
    assertThatThrownBy(policy::openKeyring).hasMessageContaining("32 random bytes");
  }
}
