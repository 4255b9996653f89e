package io.blindsum.privatequery.internal.wire;

import io.blindsum.core.internal.Primitives;
import java.util.HexFormat;

/** The hash that names metadata, keys and long texts. */
public final class Sha256 {
  public static final int HEX_LENGTH = 64;

  private Sha256() {}

  public static String hex(byte[] bytes) {
    return HexFormat.of().formatHex(Primitives.sha256().digest(bytes));
  }
}
