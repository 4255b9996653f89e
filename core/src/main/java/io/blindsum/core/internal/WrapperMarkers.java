package io.blindsum.core.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.blindsum.core.BlindsumException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells from the first bytes of a wrapped key what kind of wrapper made it. */
public final class WrapperMarkers {
  public static final byte PASSPHRASE = 'P';
  public static final byte KEY_STORE = 'K';

  private static final int PASSPHRASE_LENGTH = 70;
  private static final int KEY_STORE_LENGTH = 61;
  private static final Pattern SCHEME = Pattern.compile("[a-z][a-z0-9+.-]{2,31}:");

  private WrapperMarkers() {}

  /** The failure of a wrapper, such as "a passphrase", that is given another kind's bytes. */
  public static BlindsumException mismatch(byte[] wrapped, String expected) {
    return new BlindsumException(
        "it is sealed by %s, not by %s. Check the config's key-wrapper, or finish 'keys rewrap'"
            .formatted(kindOf(wrapped), expected));
  }

  /** Throws a {@link #mismatch} unless a key store's key could have made these bytes. */
  public static void requireKeyStore(byte[] wrapped) {
    if (wrapped.length < 1 + Primitives.NONCE_LENGTH + Primitives.TAG_LENGTH
        || wrapped[0] != KEY_STORE) {
      throw mismatch(wrapped, "a key store's key");
    }
  }

  private static String kindOf(byte[] wrapped) {
    if (wrapped.length == PASSPHRASE_LENGTH && wrapped[0] == PASSPHRASE) {
      return "a passphrase";
    } else if (wrapped.length == KEY_STORE_LENGTH && wrapped[0] == KEY_STORE) {
      return "a key store's key (pkcs12: or pkcs11:)";
    }
    Matcher scheme = SCHEME.matcher(new String(wrapped, ISO_8859_1));
    return scheme.lookingAt() ? "a key service (" + scheme.group() + ")" : "another key wrapper";
  }
}
