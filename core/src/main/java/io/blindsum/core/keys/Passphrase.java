package io.blindsum.core.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.BouncyCastleVersion;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.WrapperMarkers;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** Wraps a keyring's key under a passphrase, with Argon2id and AES-256-GCM. Thread-safe. */
public final class Passphrase implements KeyWrapper {
  private static final byte MARKER = WrapperMarkers.PASSPHRASE;
  private static final int REPLACEMENT_CHARACTER = 0xfffd;
  private static final int MEMORY_KIB = 19 * 1024;
  private static final int PASSES = 2;
  // A file states its own costs, so that they can rise. These bound what a bad file can ask for.
  private static final int MOST_MEMORY_KIB = 256 * 1024;
  private static final int MOST_PASSES = 16;
  private static final int SALT_LENGTH = 16;
  private static final int PARAMETERS_LENGTH = 1 + Integer.BYTES + 1 + SALT_LENGTH;
  private static final int WRAPPED_LENGTH =
      PARAMETERS_LENGTH + Primitives.KEY_LENGTH + Primitives.TAG_LENGTH;

  private final byte[] passphrase;

  private Passphrase(byte[] passphrase) {
    this.passphrase = passphrase;
  }

  /**
   * Copies the passphrase, so the caller may clear its array.
   *
   * @throws BlindsumException if the passphrase is empty, or lost characters when it was decoded
   */
  public static KeyWrapper wrapper(char[] passphrase) {
    BouncyCastleVersion.require();
    if (passphrase.length == 0) {
      throw new BlindsumException("The keyring's passphrase is empty");
    }
    if (CharBuffer.wrap(passphrase).codePoints().anyMatch(Passphrase::isLost)) {
      throw new BlindsumException(
          "The keyring's passphrase has characters that could not be decoded."
              + " Use a UTF-8 locale, such as LC_ALL=C.UTF-8, or a passphrase-file");
    }
    ByteBuffer encoded = UTF_8.encode(CharBuffer.wrap(passphrase));
    byte[] bytes = new byte[encoded.remaining()];
    encoded.get(bytes);
    return new Passphrase(bytes);
  }

  /** Many passphrases decode to the same run of these, which would make a weak key. */
  private static boolean isLost(int codePoint) {
    return codePoint == REPLACEMENT_CHARACTER
        || Character.getType(codePoint) == Character.SURROGATE;
  }

  @Override
  public byte[] wrap(byte[] key) {
    byte[] parameters =
        ByteBuffer.allocate(PARAMETERS_LENGTH)
            .put(MARKER)
            .putInt(MEMORY_KIB)
            .put((byte) PASSES)
            .put(Primitives.randomBytes(SALT_LENGTH))
            .array();
    try {
      return Primitives.concatenate(parameters, apply(Cipher.ENCRYPT_MODE, parameters, key));
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
  }

  @Override
  public byte[] unwrap(byte[] wrapped) {
    if (wrapped.length != WRAPPED_LENGTH || wrapped[0] != MARKER) {
      throw WrapperMarkers.mismatch(wrapped, "a passphrase");
    }
    try {
      return apply(
          Cipher.DECRYPT_MODE,
          Arrays.copyOf(wrapped, PARAMETERS_LENGTH),
          Arrays.copyOfRange(wrapped, PARAMETERS_LENGTH, wrapped.length));
    } catch (GeneralSecurityException e) {
      throw new BlindsumException("wrong passphrase");
    }
  }

  private byte[] apply(int mode, byte[] parameters, byte[] input) throws GeneralSecurityException {
    int memory = ByteBuffer.wrap(parameters).getInt(1);
    int passes = parameters[1 + Integer.BYTES];
    if (memory < 8 || memory > MOST_MEMORY_KIB || passes < 1 || passes > MOST_PASSES) {
      throw new BlindsumException("its Argon2id costs are out of range");
    }
    Argon2BytesGenerator argon2 = new Argon2BytesGenerator();
    argon2.init(
        new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
            .withVersion(Argon2Parameters.ARGON2_VERSION_13)
            .withMemoryAsKB(memory)
            .withIterations(passes)
            .withParallelism(1)
            .withSalt(
                Arrays.copyOfRange(parameters, PARAMETERS_LENGTH - SALT_LENGTH, PARAMETERS_LENGTH))
            .build());
    byte[] key = new byte[Primitives.KEY_LENGTH];
    argon2.generateBytes(passphrase, key);
    // Each wrap draws a new salt and so a new key, which makes a fixed nonce safe.
    byte[] nonce = new byte[Primitives.NONCE_LENGTH];
    return Primitives.gcm(mode, new SecretKeySpec(key, "AES"), nonce, parameters, input);
  }
}
