package io.blindsum.core.keys;

import io.blindsum.core.Cells;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Keyrings as the first release made them. */
public final class FirstRelease {
  private FirstRelease() {}

  public static Keyring keyring() {
    KeyVersion version = new KeyVersion(1, Instant.EPOCH, Map.of(KeyVersion.SECRET, Cells.seed(1)));
    return new Keyring(7, Cells.seed(2), 1, List.of(version));
  }
}
