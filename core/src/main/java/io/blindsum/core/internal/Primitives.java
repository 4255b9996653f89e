package io.blindsum.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;

/** The standard primitives that keys and cells are built from. Thread-safe. */
public final class Primitives {
  public static final SecureRandom RANDOM = new SystemRandom();
  public static final int KEY_LENGTH = 32;
  public static final int NONCE_LENGTH = 12;
  public static final int TAG_LENGTH = 16;

  private Primitives() {}

  public static byte[] randomBytes(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  public static byte[] requireSeed(byte[] seed) {
    if (seed.length != KEY_LENGTH) {
      throw new IllegalArgumentException("A seed is " + KEY_LENGTH + " bytes");
    }
    return seed;
  }

  /** HKDF-SHA256 with no salt, whose info is {@code "blindsum/" + purpose}, a zero, and context. */
  public static byte[] derive(byte[] secret, String purpose, byte[] context, int length) {
    HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
    byte[] info = concatenate(("blindsum/" + purpose + "\0").getBytes(UTF_8), context);
    hkdf.init(new HKDFParameters(secret, null, info));
    byte[] derived = new byte[length];
    hkdf.generateBytes(derived, 0, length);
    return derived;
  }

  public static byte[] concatenate(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /** Writes a number that is not negative as {@code length} big-endian bytes into zeroed space. */
  public static void putUnsigned(BigInteger number, byte[] target, int offset, int length) {
    byte[] bytes = number.toByteArray();
    int used = Math.min(bytes.length, length);
    System.arraycopy(bytes, bytes.length - used, target, offset + length - used, used);
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (GeneralSecurityException e) {
      throw broken(e);
    }
  }

  public static Cipher newGcm() {
    return newCipher("AES/GCM/NoPadding");
  }

  /** The bare block function, for use as a pseudorandom function. */
  @SuppressWarnings("InsecureCryptoUsage") // Each block is a distinct id, never data.
  public static Cipher newBlockFunction(byte[] key) {
    Cipher cipher = newCipher("AES/ECB/NoPadding");
    try {
      cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
    } catch (GeneralSecurityException e) {
      throw broken(e);
    }
    return cipher;
  }

  /** One AES-GCM operation, for work that is too rare to keep a cipher for. */
  public static byte[] gcm(int mode, Key key, byte[] nonce, byte[] associated, byte[] input)
      throws GeneralSecurityException {
    return gcm(newGcm(), mode, key, nonce, associated, input);
  }

  /** The same in a cipher of the caller's, such as a token's. */
  public static byte[] gcm(
      Cipher cipher, int mode, Key key, byte[] nonce, byte[] associated, byte[] input)
      throws GeneralSecurityException {
    cipher.init(mode, key, new GCMParameterSpec(8 * TAG_LENGTH, nonce));
    cipher.updateAAD(associated);
    return cipher.doFinal(input);
  }

  /** For failures that a working JDK never gives. */
  public static IllegalStateException broken(GeneralSecurityException cause) {
    return new IllegalStateException("This JVM's cryptography provider failed", cause);
  }

  @SuppressWarnings("InsecureCryptoUsage") // Both callers pass a constant.
  private static Cipher newCipher(String transformation) {
    try {
      return Cipher.getInstance(transformation);
    } catch (GeneralSecurityException e) {
      throw broken(e);
    }
  }
}
