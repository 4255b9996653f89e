package io.blindsum.examples.kms;

import java.io.IOException;

/**
 * The two calls that every cloud key management service offers. Implement them with your provider's
 * client; {@code context} is what providers call the encryption context or additional data.
 */
public interface Kms {
  byte[] encrypt(String keyName, byte[] plaintext, String context) throws IOException;

  byte[] decrypt(String keyName, byte[] ciphertext, String context) throws IOException;
}
