package io.blindsum.examples.kms;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import java.io.IOException;

/**
 * Has a key management service protect the keyring, in place of a passphrase. The service is called
 * when the keyring file is written or opened, and never for a cell.
 *
 * <pre>{@code
 * KeyWrapper wrapper = new KmsKeyWrapper(kms, "alias/blindsum");
 * KeyringFile.create(file, Keyring.generate(), wrapper);  // once
 * EncryptedSession.builder().withPolicy(policy).withKeyring(policy.openKeyring(wrapper)).build();
 * }</pre>
 */
public record KmsKeyWrapper(Kms kms, String keyName) implements KeyWrapper {
  private static final String CONTEXT = "blindsum keyring";

  @Override
  public byte[] wrap(byte[] key) {
    try {
      return kms.encrypt(keyName, key, CONTEXT);
    } catch (IOException e) {
      throw new BlindsumException("the key service did not encrypt under " + keyName, e);
    }
  }

  @Override
  public byte[] unwrap(byte[] wrapped) {
    try {
      return kms.decrypt(keyName, wrapped, CONTEXT);
    } catch (IOException e) {
      throw new BlindsumException("the key service did not decrypt under " + keyName, e);
    }
  }
}
