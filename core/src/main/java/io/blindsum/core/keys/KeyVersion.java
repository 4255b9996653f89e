package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One numbered generation of a keyring's keys. In a full keyring it is one secret from which every
 * other key is derived. In a writer keyring it is a set of named grants. Immutable.
 */
public final class KeyVersion {
  static final String SECRET = "secret";

  private final int number;
  private final Instant created;
  private final SortedMap<String, byte[]> entries = new TreeMap<>();

  KeyVersion(int number, Instant created, Map<String, byte[]> entries) {
    this.number = number;
    this.created = created;
    entries.forEach((name, bytes) -> this.entries.put(name, bytes.clone()));
  }

  static KeyVersion generate(int number) {
    return new KeyVersion(
        number,
        Instant.ofEpochSecond(Instant.now().getEpochSecond()),
        Map.of(SECRET, Primitives.randomBytes(Primitives.KEY_LENGTH)));
  }

  public int number() {
    return number;
  }

  public Instant created() {
    return created;
  }

  /**
   * Derives a 32-byte secret key. Different arguments give independent keys.
   *
   * @throws BlindsumException in a writer keyring
   */
  public byte[] deriveSecret(String purpose, byte[] context) {
    byte[] secret = entries.get(SECRET);
    if (secret == null) {
      throw new BlindsumException("this is a writer keyring, which cannot read");
    }
    return Primitives.derive(secret, purpose, context, Primitives.KEY_LENGTH);
  }

  /** What a writer keyring was given under this name. Always empty in a full keyring. */
  public Optional<byte[]> grant(String name) {
    return hasSecret()
        ? Optional.empty()
        : Optional.ofNullable(entries.get(name)).map(byte[]::clone);
  }

  boolean hasSecret() {
    return entries.containsKey(SECRET);
  }

  SortedMap<String, byte[]> entries() {
    return entries;
  }

  @Override
  public String toString() {
    return "key version " + number;
  }
}
