package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.BouncyCastleVersion;
import io.blindsum.core.internal.Epoch;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Makes the ciphers of a keyring's columns. Nothing costly happens until a column is first written
 * or summed. Engines that hold the same key share its tables, rings and threads. Thread-safe.
 */
public final class CellEngine implements AutoCloseable {
  private final EngineKeys engineKeys;
  private final Map<ColumnSpec, ColumnCipher> columns = new ConcurrentHashMap<>();

  /** What the last reload gave, without the versions that reads have added since. */
  private Keyring loaded;

  private CellEngine(EngineKeys engineKeys) {
    this.engineKeys = engineKeys;
    this.loaded = engineKeys.keyring();
    // The first write may come from another resource's checkpoint hook, too late to register.
    Epoch.listenForCheckpoints();
  }

  public static CellEngine create(Keyring keyring) {
    return create(keyring, () -> keyring);
  }

  /**
   * An engine whose keyring can change. It calls {@code reload} in {@link #refresh}, and for each
   * cell with a newer key version than it has, so that must be quick and give the same object while
   * nothing has changed.
   */
  public static CellEngine create(Keyring keyring, Supplier<Keyring> reload) {
    BouncyCastleVersion.require();
    return new CellEngine(new EngineKeys(keyring, reload));
  }

  /** Equal specifications give the same cipher. */
  public ColumnCipher column(ColumnSpec spec) {
    return columns.computeIfAbsent(spec, key -> new ColumnCipher(key, engineKeys));
  }

  /** The keyring in use, which a reload may have replaced. */
  public Keyring keyring() {
    return engineKeys.keyring();
  }

  /**
   * Takes the keyring as it is now, if it has changed, and frees what only older ones needed. It
   * can take seconds, in which other threads go on with the old keys.
   *
   * @throws BlindsumException if the keyring does not open or cannot follow the one in use, which
   *     then stays
   */
  @SuppressWarnings("ReferenceEquality")
  public synchronized void refresh() {
    Keyring next = engineKeys.reload();
    if (next != loaded) {
      List<ColumnSpec> written =
          columns.values().stream()
              .filter(ColumnCipher::isWritten)
              .map(ColumnCipher::spec)
              .toList();
      // Engines share what they derive, so writes find the new keys ready and never wait for them.
      try (CellEngine ahead = create(next)) {
        written.forEach(ahead::setUpIfPossible);
        engineKeys.replace(next);
        loaded = next;
        columns.values().forEach(ColumnCipher::forgetReaders);
        written.forEach(this::setUpIfPossible);
      }
    }
    columns.values().forEach(ColumnCipher::closeOldWriters);
    engineKeys.releaseUnused();
  }

  private void setUpIfPossible(ColumnSpec spec) {
    try {
      column(spec).setUp();
    } catch (BlindsumException e) {
      // A write that needs the column meets the failure again, and reports it.
    }
  }

  /**
   * How many one-time masks are ready, over all schemes, for this engine and any that share them.
   */
  public int ringDepth() {
    return engineKeys.ringDepth();
  }

  /** Whether a writer keyring can write this column: not if that takes a key that also reads. */
  public boolean isWritableByWriter(ColumnSpec spec) {
    return !spec.isEquality() && (!spec.isSummable() || publicKey(spec).isPresent());
  }

  /**
   * A keyring that can write these columns under the active version, and read nothing.
   *
   * @throws BlindsumException unless every column {@linkplain #isWritableByWriter allows it}
   */
  public Keyring writerKeyring(Collection<ColumnSpec> specs) {
    Keyring full = keyring();
    full.requireFull("export a writer keyring");
    KeyVersion active = full.version(full.activeVersion()).orElseThrow();
    Map<String, byte[]> grants = new HashMap<>();
    for (ColumnSpec spec : specs) {
      if (!isWritableByWriter(spec)) {
        throw CellFormat.failure(
            spec,
            new BlindsumException(
                "a writer keyring cannot write it, since "
                    + spec.scheme().orElse("equality")
                    + " encrypts with the key that also reads"));
      }
      new ColumnKeys(active, spec.context()).grantTo(grants);
      if (spec.isSummable()) {
        grants.computeIfAbsent(
            EngineKeys.publicKeyGrant(column(spec).currentHeader().kind()),
            name -> publicKey(spec).orElseThrow());
      }
    }
    return full.withOnlyGrants(grants);
  }

  private Optional<byte[]> publicKey(ColumnSpec spec) {
    return engineKeys.schemeKey(column(spec).currentHeader()).publicKey();
  }

  /**
   * Ends the threads and frees the native memory that no other engine shares. Cells can still be
   * opened, but not sealed.
   */
  @Override
  public void close() {
    engineKeys.close();
    columns.values().forEach(ColumnCipher::closeWriters);
  }
}
