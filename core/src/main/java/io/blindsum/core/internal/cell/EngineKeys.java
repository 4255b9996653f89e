package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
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
import java.util.function.Supplier;

/**
 * An engine's keyring, which it can reload, and its leases on the scheme keys of that keyring.
 * Thread-safe.
 */
final class EngineKeys implements AutoCloseable {

  private final Supplier<Keyring> reload;
  private final int keyringId;
  private final Map<SchemeKeyId, Lease<SharedSchemeKey>> schemeKeys = new ConcurrentHashMap<>();
  private volatile Keyring keyring;
  private volatile boolean closed;

  /** A key is leased apart for sums, since those need it for longer than writes do. */
  private record SchemeKeyId(int version, int kind, boolean forSums) {}

  EngineKeys(Keyring keyring, Supplier<Keyring> reload) {
    this.keyring = keyring;
    this.reload = reload;
    this.keyringId = HexFormat.fromHexDigits(keyring.id());
  }

  static String publicKeyGrant(int kind) {
    return "scheme/" + kind;
  }

  static byte[] seed(KeyVersion version, SummandFormat format) {
    return version.deriveSecret("scheme", new byte[] {(byte) format.kind()});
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
                                : keyring.isReader()
                                    ? "; export the reader keyring anew"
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
    return keyring.isFull() || version(header).grant(publicKeyGrant(header.kind())).isPresent();
  }

  SchemeKey schemeKey(CellHeader header) {
    return sharedKey(header, false).key();
  }

  Folding folding(SchemeColumn column) {
    CellHeader header = column.header();
    if (!keyring.isReader()) {
      return sharedKey(header, true).key().folding(column);
    }
    return ReaderKeys.sumKey(version(header), column.spec(), header)
        .map(Schemes.format(header.kind())::folding)
        .orElseThrow(
            () ->
                new BlindsumException(
                    "this reader keyring has no key for sums of its scheme and scale"));
  }

  /** The caller closes the lease. */
  Lease<SummandWriter> summandWriter(SchemeColumn column) {
    return sharedKey(column.header(), false).writer(column);
  }

  private SharedSchemeKey sharedKey(CellHeader header, boolean forSums) {
    requireOpen();
    KeyVersion version = version(header);
    SummandFormat format = Schemes.format(header.kind());
    Lease<SharedSchemeKey> lease =
        schemeKeys.computeIfAbsent(
            new SchemeKeyId(version.number(), format.kind(), forSums),
            slot -> leaseKey(version, format));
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
        : schemeKeys.values().stream()
            .map(Lease::resource)
            .distinct()
            .mapToInt(shared -> shared.key().ringDepth())
            .sum();
  }

  private Lease<SharedSchemeKey> leaseKey(KeyVersion version, SummandFormat format) {
    if (!keyring.isWriter()) {
      return SharedSchemeKey.ofSeed(format, seed(version, format));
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

  /** Takes new versions for reading. Writes move to one only when its keys are ready. */
  private Optional<KeyVersion> reloadFor(int number) {
    if (number > keyring.newestVersion()) {
      Keyring reloaded = reload();
      synchronized (this) {
        if (reloaded.newestVersion() > keyring.newestVersion()) {
          keyring = keyring.withNewerVersionsOf(reloaded);
        }
      }
    }
    return keyring.version(number);
  }

  /** The keyring as its source has it now, if that may take the place of the one in use. */
  Keyring reload() {
    Keyring inUse =
        keyring; // Read first, since another thread may get a still newer one meanwhile.
    Keyring reloaded = reload.get();
    inUse.requireSuccessor(reloaded);
    return reloaded;
  }

  synchronized void replace(Keyring next) {
    keyring = next.withNewerVersionsOf(keyring);
  }

  /** Gives up the keys that wrote older versions, and those that summed retired ones. */
  void releaseUnused() {
    Keyring inUse = keyring;
    schemeKeys.forEach(
        (id, lease) -> {
          boolean needed =
              id.version() >= inUse.activeVersion()
                  || (id.forSums()
                      && inUse
                          .version(id.version())
                          .filter(each -> !each.isEqualityOnly())
                          .isPresent());
          if (!needed && schemeKeys.remove(id, lease)) {
            lease.close();
          }
        });
  }

  @Override
  public void close() {
    closed = true;
    schemeKeys.values().forEach(Lease::close);
    schemeKeys.clear();
  }
}
