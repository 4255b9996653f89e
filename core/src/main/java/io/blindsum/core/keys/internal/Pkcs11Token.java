package io.blindsum.core.keys.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AuthProvider;
import java.security.GeneralSecurityException;
import java.security.InvalidParameterException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.Provider;
import java.security.ProviderException;
import java.security.Security;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.login.FailedLoginException;

/**
 * The token that a SunPKCS11 configuration names. Thread-safe.
 *
 * <p>A configured provider can never be closed, so there is one for each configuration. A login
 * belongs to the whole process, and while it lasts the token takes any PIN. So each use logs in and
 * out again, and uses take turns, even of two configurations, which may name one token.
 */
final class Pkcs11Token {
  private static final Lock TURN = new ReentrantLock();
  private static final Map<String, Pkcs11Token> BY_CONFIGURATION = new HashMap<>();

  private final AuthProvider provider;
  // A token locks itself after a few wrong PINs, so none is tried twice.
  private final Set<String> refusedPins = new HashSet<>();
  private final byte[] salt = Primitives.randomBytes(Primitives.KEY_LENGTH);

  private Pkcs11Token(AuthProvider provider) {
    this.provider = provider;
  }

  /** Runs an operation on the token's key store, which is valid only until that returns. */
  static byte[] use(Path config, char[] pin, Function<KeyStore, byte[]> operation) {
    try {
      TURN.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindsumException("the wait for the PKCS#11 token was interrupted");
    }
    try {
      return BY_CONFIGURATION
          .computeIfAbsent(
              Files.readString(config, StandardCharsets.ISO_8859_1), text -> configure(config))
          .whileLoggedIn(pin, operation);
    } catch (FailedLoginException e) {
      throw new BlindsumException(
          "wrong PIN for the PKCS#11 token of %s. This process will not try that PIN again"
              .formatted(config));
    } catch (IOException
        | GeneralSecurityException
        | ProviderException
        | InvalidParameterException e) {
      throw new BlindsumException(
          "the PKCS#11 token of %s cannot be used: %s".formatted(config, rootMessage(e)), e);
    } finally {
      TURN.unlock();
    }
  }

  private static Pkcs11Token configure(Path config) {
    Provider template = Security.getProvider("SunPKCS11");
    if (template == null) {
      throw new BlindsumException("this Java lacks the module jdk.crypto.cryptoki, for PKCS#11");
    }
    return new Pkcs11Token((AuthProvider) template.configure(config.toAbsolutePath().toString()));
  }

  private byte[] whileLoggedIn(char[] pin, Function<KeyStore, byte[]> operation)
      throws IOException, GeneralSecurityException {
    boolean ownLogin = logIn(pin);
    try {
      KeyStore store = KeyStore.getInstance("PKCS11", provider);
      store.load(null, null);
      return operation.apply(store);
    } finally {
      if (ownLogin) {
        provider.logout();
      }
    }
  }

  /** Returns false if no PIN was asked for, as when the application has a login of its own. */
  private boolean logIn(char[] pin) throws GeneralSecurityException {
    String digest = digest(pin);
    if (refusedPins.contains(digest)) {
      throw new FailedLoginException();
    }
    AtomicBoolean asked = new AtomicBoolean();
    try {
      provider.login(
          null,
          callbacks -> {
            asked.set(true);
            ((PasswordCallback) callbacks[0]).setPassword(pin);
          });
    } catch (FailedLoginException e) {
      refusedPins.add(digest);
      throw e;
    }
    return asked.get();
  }

  private String digest(char[] pin) throws GeneralSecurityException {
    ByteBuffer bytes = ByteBuffer.allocate(Character.BYTES * pin.length);
    bytes.asCharBuffer().put(pin);
    MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
    sha256.update(salt);
    return HexFormat.of().formatHex(sha256.digest(bytes.array()));
  }

  private static String rootMessage(Throwable failure) {
    return failure.getCause() != null
        ? rootMessage(failure.getCause())
        : Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
