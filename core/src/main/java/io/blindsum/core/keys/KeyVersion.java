package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.Primitives;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One numbered generation of a keyring's keys. In a full keyring it is one secret from which every
 * other key is derived. In a writer or reader keyring it is a set of named grants. Immutable.
 */
public final class KeyVersion {
  static final String SECRET = "secret";
  static final String FORMAT = "format";
  static final String EQUALITY_ONLY = "equality-only";
  static final String READER = "reader";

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
        Map.of(
            SECRET,
            Primitives.randomBytes(Primitives.KEY_LENGTH),
            FORMAT,
            new byte[] {CellHeader.ROW_BOUND}));
  }

  public int number() {
    return number;
  }

  public Instant created() {
    return created;
  }

  /**
   * The one format in which this version writes and opens cells, other than equality cells. It is 1
   * if the first release made the version, and otherwise 2, which binds cells to their rows.
   */
  public int cellFormat() {
    byte[] format = entries.get(FORMAT);
    return format == null ? CellHeader.UNBOUND : format[0];
  }

  /** Whether the version was retired for all but the equality columns that name it. */
  public boolean isEqualityOnly() {
    return entries.containsKey(EQUALITY_ONLY);
  }

  KeyVersion narrowed() {
    Map<String, byte[]> more = new HashMap<>(entries);
    more.put(EQUALITY_ONLY, new byte[0]);
    return new KeyVersion(number, created, more);
  }

  /** The same version and format, with these grants in place of the secret. */
  KeyVersion withOnlyGrants(Map<String, byte[]> grants, boolean reader) {
    for (String name : List.of(SECRET, FORMAT, EQUALITY_ONLY, READER)) {
      if (grants.containsKey(name)) {
        throw new IllegalArgumentException("A grant cannot be named " + name);
      }
    }
    Map<String, byte[]> kept = new HashMap<>(entries);
    kept.remove(SECRET);
    kept.putAll(grants);
    if (reader) {
      kept.put(READER, new byte[0]);
    }
    return new KeyVersion(number, created, kept);
  }

  /**
   * Whether another copy of this version has the same bytes wherever both have an entry. A scheme's
   * public key is left out, since each export may draw another.
   */
  boolean agreesWith(KeyVersion other) {
    return entries.keySet().stream()
        .filter(name -> other.entries.containsKey(name) && !name.startsWith("scheme/"))
        .allMatch(name -> MessageDigest.isEqual(entries.get(name), other.entries.get(name)));
  }

  /**
   * Derives a 32-byte secret key. Different arguments give independent keys.
   *
   * @throws BlindsumException in a writer or reader keyring
   */
  public byte[] deriveSecret(String purpose, byte[] context) {
    byte[] secret = entries.get(SECRET);
    if (secret == null) {
      throw new BlindsumException(
          isReader()
              ? "this takes the full keyring, and the client has a reader keyring"
              : "this is a writer keyring, which cannot read");
    }
    return Primitives.derive(secret, purpose, context, Primitives.KEY_LENGTH);
  }

  /** What a writer or reader keyring was given under this name. Always empty in a full keyring. */
  public Optional<byte[]> grant(String name) {
    return hasSecret()
        ? Optional.empty()
        : Optional.ofNullable(entries.get(name)).map(byte[]::clone);
  }

  boolean hasSecret() {
    return entries.containsKey(SECRET);
  }

  boolean isReader() {
    return entries.containsKey(READER);
  }

  SortedMap<String, byte[]> entries() {
    return entries;
  }

  @Override
  public String toString() {
    return "key version " + number;
  }
}
