package io.blindsum.keyservices;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.WrapperMarkers;
import io.blindsum.core.keys.KeyWrapper;
import java.util.Base64;
import java.util.Map;

/** Calls the encrypt and decrypt of Vault's transit engine. Thread-safe. */
final class TransitWrapper implements KeyWrapper {
  /** Starts each of Vault's ciphertexts, and is followed by the version of the transit key. */
  private static final String MARKER = "vault:";

  /** A key that was made with {@code derived=true} needs a context, and any other ignores it. */
  private static final String CONTEXT =
      Base64.getEncoder().encodeToString("blindsum/keyring".getBytes(US_ASCII));

  /**
   * Encrypting under a misspelt name creates that key, if the token may. Vault reads the request's
   * {@code type} only then, so a type that does not exist turns the creation into a refusal.
   */
  private static final String NO_TYPE = "never-created-by-blindsum";

  private final VaultClient vault;
  private final String mount;
  private final String name;

  /** The mount ends with a slash. */
  TransitWrapper(VaultClient vault, String mount, String name) {
    this.vault = vault;
    this.mount = mount;
    this.name = name;
  }

  @Override
  public byte[] wrap(byte[] key) {
    String plain = Base64.getEncoder().encodeToString(key);
    VaultAnswer answer =
        vault.post(
            mount + "encrypt/" + name,
            Map.of("plaintext", plain, "context", CONTEXT, "type", NO_TYPE),
            new Redactor().hiding(plain));
    if (answer.refusesWith("key type " + NO_TYPE)) {
      throw new BlindsumException(
          "%s has no key %s in %s. Create it with 'vault write -f %skeys/%s'"
              .formatted(vault, name, mount, mount, name));
    }
    return answer.field("ciphertext").getBytes(US_ASCII);
  }

  @Override
  public byte[] unwrap(byte[] wrapped) {
    String ciphertext = new String(wrapped, US_ASCII);
    if (!ciphertext.startsWith(MARKER)) {
      throw WrapperMarkers.mismatch(wrapped, "Vault");
    }
    String plain =
        vault
            .post(
                mount + "decrypt/" + name,
                Map.of("ciphertext", ciphertext, "context", CONTEXT),
                new Redactor())
            .field("plaintext");
    try {
      return Base64.getDecoder().decode(plain);
    } catch (IllegalArgumentException e) {
      throw new BlindsumException(vault + " answered with a plaintext that is not Base64");
    }
  }
}
