package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.cell.SharedResources.Lease;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandFormat;
import io.blindsum.core.scheme.SummandWriter;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * An engine's keyring, which it can reload, and its leases on the scheme keys of that keyring.
 * Thread-safe.
 */
final class EngineKeys implements AutoCloseable {
  /** Opening a keyring is slow, so cells of a version that it lacks must not cause it each time. */
  private static final long RELOAD_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Supplier<Keyring> reload;
  private final int keyringId;
  private final Map<SchemeKeyId, Lease<SharedSchemeKey>> schemeKeys = new ConcurrentHashMap<>();
  private volatile Keyring keyring;
  private volatile boolean closed;
  private long nextReload = System.nanoTime();

  private record SchemeKeyId(int version, int kind) {}

  EngineKeys(Keyring keyring, Supplier<Keyring> reload) {
    this.keyring = keyring;
    this.reload = reload;
    this.keyringId = HexFormat.fromHexDigits(keyring.id());
  }

  static String publicKeyGrant(int kind) {
    return "scheme/" + kind;
  }

  Keyring keyring() {
    return keyring;
  }

  int keyringId() {
    return keyringId;
  }

  /** The version that a header names, if it may have cells with that header. */
  KeyVersion version(CellHeader header) {
    if (header.keyringId() != keyringId) {
      throw new BlindsumException(
          "the cell was written under keyring %s, but this client has keyring %s"
              .formatted(HexFormat.of().toHexDigits(header.keyringId()), keyring.id()));
    }
    int number = header.keyVersion();
    KeyVersion version =
        keyring
            .version(number)
            .or(() -> reloadFor(number))
            .orElseThrow(
                () ->
                    new BlindsumException(
                        "keyring "
                            + keyring.id()
                            + " has no key version "
                            + number
                            + (number < keyring.activeVersion()
                                ? "; it was retired, and its archive holds it"
                                : "; fetch the newest keyring file")));
    boolean equality = header.kind() == CellHeader.EQUALITY;
    if (header.format() != (equality ? CellHeader.UNBOUND : version.cellFormat())) {
      throw new BlindsumException(
          "the cell's header is damaged: %s has no such cells of format %d"
              .formatted(version, header.format()));
    } else if (version.isEqualityOnly() && !equality) {
      throw new BlindsumException(
          "%s of keyring %s was retired for all but equality columns, and its archive opens the rest"
              .formatted(version, keyring.id()));
    }
    return version;
  }

  /** A writer keyring has the keys of only those schemes that it was exported for. */
  boolean hasSchemeKey(CellHeader header) {
    return !keyring.isWriter() || version(header).grant(publicKeyGrant(header.kind())).isPresent();
  }

  SchemeKey schemeKey(CellHeader header) {
    return sharedKey(header).key();
  }

  /** The caller closes the lease. */
  Lease<SummandWriter> summandWriter(SchemeColumn column) {
    return sharedKey(column.header()).writer(column);
  }

  private SharedSchemeKey sharedKey(CellHeader header) {
    requireOpen();
    KeyVersion version = version(header);
    SummandFormat format = Schemes.format(header.kind());
    Lease<SharedSchemeKey> lease =
        schemeKeys.computeIfAbsent(
            new SchemeKeyId(version.number(), format.kind()), slot -> leaseKey(version, format));
    if (closed) {
      lease.close();
    }
    requireOpen();
    return lease.resource();
  }

  void requireOpen() {
    if (closed) {
      throw new BlindsumException("the session is closed");
    }
  }

  int ringDepth() {
    return closed
        ? 0
        : schemeKeys.values().stream().mapToInt(lease -> lease.resource().key().ringDepth()).sum();
  }

  private Lease<SharedSchemeKey> leaseKey(KeyVersion version, SummandFormat format) {
    if (!keyring.isWriter()) {
      return SharedSchemeKey.ofSeed(
          format, version.deriveSecret("scheme", new byte[] {(byte) format.kind()}));
    }
    return SharedSchemeKey.ofPublicKey(
        format,
        version
            .grant(publicKeyGrant(format.kind()))
            .orElseThrow(
                () ->
                    new BlindsumException(
                        "this writer keyring has no public key for the column's scheme")));
  }

  private synchronized Optional<KeyVersion> reloadFor(int number) {
    if (number > keyring.newestVersion()) {
      reloadIf(reloaded -> reloaded.version(number).isPresent());
    }
    return keyring.version(number);
  }

  synchronized void moveOffVersion(int number) {
    if (keyring.activeVersion() == number) {
      reloadIf(reloaded -> reloaded.activeVersion() > number);
    }
  }

  private void reloadIf(Predicate<Keyring> helps) {
    if (System.nanoTime() - nextReload < 0) {
      return;
    }
    nextReload = System.nanoTime() + RELOAD_PAUSE_NANOS;
    Keyring reloaded = reload.get();
    if (!reloaded.id().equals(keyring.id()) || reloaded.isWriter() != keyring.isWriter()) {
      throw new BlindsumException(
          "the keyring file now holds " + reloaded + " in place of " + keyring);
    }
    if (helps.test(reloaded)) {
      keyring = reloaded;
      nextReload = System.nanoTime();
    }
  }

  @Override
  public void close() {
    closed = true;
    schemeKeys.values().forEach(Lease::close);
    schemeKeys.clear();
  }
}
