package io.blindsum.loader.internal.read;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The one hash that identifies files and loads. */
public final class Digests {
  private Digests() {}

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
