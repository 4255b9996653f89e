package io.blindsum.privatequery.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import java.security.MessageDigest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bearer token that a provider demands and an analyst presents. */
public final class BearerTokens {
  static final String HEADER = "Authorization";

  private static final Pattern FORM = Pattern.compile("[!-~]{16,512}");

  private BearerTokens() {}

  /** Returns the token if it is long enough and fits in a header. */
  public static String checked(String token) {
    if (!FORM.matcher(token).matches()) {
      throw new BlindsumException("A token must have 16 to 512 ASCII characters and no spaces.");
    }
    return token;
  }

  static String header(String token) {
    return "Bearer " + token;
  }

  /** Compares in a time that says nothing of the token. */
  static boolean matches(@Nullable String presented, String token) {
    return presented != null
        && MessageDigest.isEqual(presented.getBytes(UTF_8), header(token).getBytes(UTF_8));
  }
}
