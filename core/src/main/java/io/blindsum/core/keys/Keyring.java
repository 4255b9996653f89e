package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Numbered key versions under one random id, of which one is active for writing. Losing a keyring
 * loses the data. Immutable: each change returns a new keyring, which {@link KeyringFile#update}
 * stores.
 */
public final class Keyring {
  private final int id;
  private final byte[] fingerprintKey;
  private final int activeVersion;
  private final List<KeyVersion> versions;

  Keyring(int id, byte[] fingerprintKey, int activeVersion, List<KeyVersion> versions) {
    this.id = id;
    this.fingerprintKey = fingerprintKey;
    this.activeVersion = activeVersion;
    this.versions = List.copyOf(versions);
  }

  /** A new keyring, with version 1 active. */
  public static Keyring generate() {
    return new Keyring(
        Primitives.RANDOM.nextInt(),
        Primitives.randomBytes(Primitives.KEY_LENGTH),
        1,
        List.of(KeyVersion.generate(1)));
  }

  /** Eight hexadecimal digits, which every cell also carries. Not secret. */
  public String id() {
    return HexFormat.of().toHexDigits(id);
  }

  /** The version that new cells are written under. */
  public int activeVersion() {
    return activeVersion;
  }

  public int newestVersion() {
    return versions.get(versions.size() - 1).number();
  }

  /** Oldest first. */
  public List<KeyVersion> versions() {
    return versions;
  }

  public Optional<KeyVersion> version(int number) {
    return versions.stream().filter(version -> version.number() == number).findFirst();
  }

  /** Whether this keyring has every key, as neither a writer nor a reader keyring does. */
  public boolean isFull() {
    return versions.get(0).hasSecret();
  }

  /** Whether this keyring can write some columns and read nothing. */
  public boolean isWriter() {
    return !isFull() && !isReader();
  }

  /** Whether this keyring has the keys that read some columns, and no others. */
  public boolean isReader() {
    return versions.get(0).isReader();
  }

  /**
   * A 32-byte keyed hash that no rotation changes. Writer keyrings give the same results, so their
   * holders can test guesses at the data. Reader keyrings give others.
   */
  public byte[] fingerprint(String purpose, byte[] data) {
    return Primitives.derive(fingerprintKey, "fingerprint/" + purpose, data, Primitives.KEY_LENGTH);
  }

  byte[] fingerprintKey() {
    return fingerprintKey;
  }

  /** Adds a version, which can be read at once and is written only after {@link #activate}. */
  public Keyring rotate() {
    requireFull("rotate");
    List<KeyVersion> more = new ArrayList<>(versions);
    more.add(KeyVersion.generate(Math.addExact(newestVersion(), 1)));
    return new Keyring(id, fingerprintKey, activeVersion, more);
  }

  /** Makes the newest version the one that is written. */
  public Keyring activate() {
    requireFull("activate a version");
    return new Keyring(id, fingerprintKey, newestVersion(), versions);
  }

  /**
   * Drops a version, whose cells can then no longer be read. {@link KeyringFile#retire} archives it
   * first.
   *
   * @throws BlindsumException unless the version is present and older than the active one
   */
  public Keyring retire(int number) {
    requireRetirable(number);
    return new Keyring(
        id,
        fingerprintKey,
        activeVersion,
        versions.stream().filter(v -> v.number() != number).toList());
  }

  /**
   * Retires a version for all but the equality columns that name it. {@link KeyringFile#narrow}
   * archives it first.
   *
   * @throws BlindsumException unless the version is present and older than the active one
   */
  public Keyring narrow(int number) {
    requireRetirable(number);
    return new Keyring(
        id,
        fingerprintKey,
        activeVersion,
        versions.stream().map(v -> v.number() == number ? v.narrowed() : v).toList());
  }

  private void requireRetirable(int number) {
    requireFull("retire a version");
    if (version(number).isEmpty()) {
      throw new BlindsumException("Keyring " + id() + " has no key version " + number);
    }
    if (number >= activeVersion) {
      throw new BlindsumException(
          "Key version %s cannot be retired: only versions older than the active one, %s, can"
              .formatted(number, activeVersion));
    }
  }

  /**
   * A writer keyring for the active version that holds these grants and no key that reads.
   * Applications call {@code blindsum keys export-writer}, which works out the grants.
   */
  public Keyring withOnlyGrants(Map<String, byte[]> grants) {
    requireFull("export a writer keyring");
    KeyVersion active = version(activeVersion).orElseThrow();
    return new Keyring(
        id, fingerprintKey, activeVersion, List.of(active.withOnlyGrants(grants, false)));
  }

  /**
   * A reader keyring, in which each version holds its grants and nothing else. Applications call
   * {@code blindsum keys export-reader}, which works out the grants.
   */
  public Keyring withOnlyReaderGrants(Function<KeyVersion, Map<String, byte[]>> grants) {
    requireFull("export a reader keyring");
    // The fingerprint key would let a reader replace the writers' caches, and test guesses at a
    // file.
    return new Keyring(
        id,
        fingerprint("reader", new byte[0]),
        activeVersion,
        versions.stream().map(each -> each.withOnlyGrants(grants.apply(each), true)).toList());
  }

  /**
   * Checks that a running client may take another keyring in this one's place.
   *
   * @throws BlindsumException unless that is this keyring, as it is now or after later changes
   */
  public void requireSuccessor(Keyring next) {
    if (next.id != id || !next.kind().equals(kind())) {
      throw new BlindsumException("the keyring file now holds " + next + " in place of " + this);
    } else if (!MessageDigest.isEqual(next.fingerprintKey, fingerprintKey)) {
      // The id is public, and one who may only encrypt with the master key can seal a file.
      throw new BlindsumException(
          "the keyring file has the id of " + this + ", but was not made from it");
    } else if (next.activeVersion < activeVersion || next.newestVersion() < newestVersion()) {
      throw new BlindsumException(
          "the keyring file is older than the keys in use: its active and newest versions are %d and %d, and the client's are %d and %d"
              .formatted(next.activeVersion, next.newestVersion(), activeVersion, newestVersion()));
    }
    for (KeyVersion version : versions) {
      if (!next.version(version.number()).map(version::agreesWith).orElse(true)) {
        throw new BlindsumException(
            "the keyring file has other keys for "
                + version
                + " than those in use, so two copies of it were rotated");
      }
    }
    for (KeyVersion offered : next.versions) {
      boolean retired =
          version(offered.number())
              .map(own -> own.isEqualityOnly() && !offered.isEqualityOnly())
              .orElse(offered.number() < newestVersion());
      if (retired) {
        throw new BlindsumException(
            "the keyring file is older than the keys in use: it has "
                + offered
                + ", which was retired");
      }
    }
  }

  /**
   * This keyring, with those versions of another copy that are newer than its own as pending ones.
   */
  public Keyring withNewerVersionsOf(Keyring other) {
    List<KeyVersion> all = new ArrayList<>(versions);
    other.versions.stream().filter(each -> each.number() > newestVersion()).forEach(all::add);
    return new Keyring(id, fingerprintKey, activeVersion, all);
  }

  /**
   * Refuses an action, such as {@code "rotate"}, to a writer or reader keyring.
   *
   * @throws BlindsumException unless this is the full keyring
   */
  public void requireFull(String action) {
    if (!isFull()) {
      throw new BlindsumException("A " + kind() + " cannot " + action + ": use the full keyring");
    }
  }

  private String kind() {
    return isFull() ? "keyring" : isReader() ? "reader keyring" : "writer keyring";
  }

  @Override
  public String toString() {
    return kind() + " " + id();
  }
}
