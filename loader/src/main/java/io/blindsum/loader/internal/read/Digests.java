package io.blindsum.loader.internal.read;

import io.blindsum.core.internal.Primitives;
import java.security.MessageDigest;

/** The one hash that identifies files and loads. */
public final class Digests {
  private Digests() {}

  public static MessageDigest sha256() {
    return Primitives.sha256();
  }
}
