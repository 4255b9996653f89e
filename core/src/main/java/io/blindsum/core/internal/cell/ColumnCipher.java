package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.scheme.RowCache;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SummandFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Seals and opens one column's cells. Thread-safe; after the first call, sealed-only and Symmetria
 * columns take no lock. No method moves its argument's position. Failures are {@link
 * BlindsumException}s that name the column.
 */
public final class ColumnCipher {

  private final ColumnSpec spec;
  private final CellFormat cellFormat;
  private final EngineKeys engineKeys;
  private final @Nullable SummandFormat format;
  private final boolean slow;
  private final List<CellWriter> oldWriters = new ArrayList<>();
  private volatile @Nullable CurrentWriter writing;
  private volatile ReaderCache readers = new ReaderCache();

  private record CurrentWriter(int keyVersion, CellWriter writer) {}

  ColumnCipher(ColumnSpec spec, EngineKeys engineKeys) {
    this.spec = spec;
    this.engineKeys = engineKeys;
    this.cellFormat = CellFormat.of(spec);
    this.format = cellFormat.summand();
    this.slow = cellFormat.isSlow();
  }

  public ColumnSpec spec() {
    return spec;
  }

  /** Whether {@link #seal} may take milliseconds, and so must stay off I/O threads. */
  public boolean isSlow() {
    return slow;
  }

  /** The size of the largest cell that a version of this keyring makes of such a value. */
  public int largestCellSize(int valueLength) {
    boolean firstFormat =
        engineKeys.keyring().versions().stream()
            .anyMatch(each -> each.cellFormat() == CellHeader.UNBOUND && !each.isEqualityOnly());
    return firstFormat ? cellFormat.largestCellSize(valueLength) : cellFormat.cellSize(valueLength);
  }

  /** The header that {@link #seal} writes now. */
  public CellHeader currentHeader() {
    int id = engineKeys.keyringId();
    if (spec.isEquality()) {
      return new CellHeader(
          CellHeader.UNBOUND, spec.equalityVersion(), id, CellHeader.EQUALITY, spec.scale());
    }
    Keyring keyring = engineKeys.keyring();
    int cellFormat = keyring.version(keyring.activeVersion()).orElseThrow().cellFormat();
    int kind =
        format == null
            ? CellHeader.SEALED
            : (cellFormat == CellHeader.UNBOUND ? format.inFirstCellFormat() : format).kind();
    return new CellHeader(cellFormat, keyring.activeVersion(), id, kind, spec.scale());
  }

  /**
   * Makes a cell.
   *
   * @param value the value's exact CQL bytes
   * @param summand the same value times 10^scale; needed by a summable column, ignored by others
   * @param row the key of the row, or of the partition for a static column
   */
  public ByteBuffer seal(ByteBuffer value, @Nullable Summand summand, RowKey row) {
    cellFormat.checkSummand(summand);
    try {
      engineKeys.requireOpen();
      byte[] padded = Padding.pad(value, cellFormat.paddedLength(value.remaining()));
      return ByteBuffer.wrap(write(padded, summand, row));
    } catch (BlindsumException e) {
      throw CellFormat.failure(spec, e);
    }
  }

  private byte[] write(byte[] padded, @Nullable Summand summand, RowKey row) {
    int version = writtenVersion();
    try {
      CurrentWriter current = writing;
      if (current == null || current.keyVersion() != version) {
        current = startWriting();
      }
      return current.writer().write(padded, summand, row);
    } catch (BlindsumException e) {
      if (writtenVersion() == version) {
        throw e;
      }
      return write(padded, summand, row); // The old version's keys were freed under this call.
    }
  }

  /** Whether the column has been written, or made ready for that. */
  boolean isWritten() {
    return writing != null;
  }

  /** Whether {@link #seal} has no key left to derive. */
  public boolean isSetUp() {
    CurrentWriter current = writing;
    return current != null && current.keyVersion() == writtenVersion();
  }

  /** Derives what the first {@link #seal} would, which can take seconds. */
  public void setUp() {
    startWriting();
  }

  /** Authenticates a whole cell of any scheme, scale and key version, and returns its value. */
  public ByteBuffer open(ByteBuffer cell, RowKey row) {
    try {
      byte[] bytes = bytesOf(cell);
      return Padding.unpad(readerOf(ByteBuffer.wrap(bytes)).read(bytes, row));
    } catch (BlindsumException e) {
      throw CellFormat.failure(spec, e);
    }
  }

  /** The driver gives each cell an array of its own, which then needs no copy. */
  @SuppressWarnings("ByteBufferBackingArray") // A buffer as long as its array has no offset.
  private static byte[] bytesOf(ByteBuffer cell) {
    if (cell.hasArray() && cell.array().length == cell.remaining()) {
      return cell.array();
    }
    byte[] bytes = new byte[cell.remaining()];
    cell.get(cell.position(), bytes);
    return bytes;
  }

  /** Whether {@link #open} is sure not to load a keyring, which takes a good part of a second. */
  public boolean hasKeyAtHand(ByteBuffer cell) {
    return readers.lastUsed(cell) != null;
  }

  /** Reads a cell's header, without authenticating it. */
  public CellHeader header(ByteBuffer cell) {
    try {
      return CellHeader.of(cell);
    } catch (BlindsumException e) {
      throw CellFormat.failure(spec, e);
    }
  }

  /** How this column's cells with this header are summed, or empty if they have no summand. */
  public Optional<Folding> folding(CellHeader header) {
    try {
      requireReader();
      engineKeys.version(header);
      return header.hasSummand()
          ? Optional.of(engineKeys.folding(new SchemeColumn(spec, header)))
          : Optional.empty();
    } catch (BlindsumException e) {
      throw CellFormat.failure(spec, e);
    }
  }

  /** Whether the keyring decrypts a server's sums of the cells that are written now. */
  public boolean decryptsSums() {
    CellHeader header = currentHeader();
    Keyring keyring = engineKeys.keyring();
    return keyring.isFull()
        || keyring
            .version(header.keyVersion())
            .flatMap(version -> ReaderKeys.sumKey(version, spec, header))
            .isPresent();
  }

  /** Whether the keyring in use has the keys for this column's cells with a header. */
  public boolean hasKeys(CellHeader header) {
    Keyring keyring = engineKeys.keyring();
    return keyring
        .version(header.keyVersion())
        .filter(version -> keyring.isFull() || ReaderKeys.hasKeys(version, spec, header))
        .isPresent();
  }

  /** The precomputed tables behind {@link #seal}. Load them before the first call of that. */
  public List<RowCache> caches() {
    CellHeader header = currentHeader();
    return format != null && format.hasCaches() && engineKeys.hasSchemeKey(header)
        ? engineKeys.schemeKey(header).caches(new SchemeColumn(spec, header))
        : List.of();
  }

  private int writtenVersion() {
    return spec.isEquality() ? spec.equalityVersion() : engineKeys.keyring().activeVersion();
  }

  private synchronized CurrentWriter startWriting() {
    engineKeys.requireOpen();
    CellHeader header = currentHeader();
    CurrentWriter current = writing;
    if (current == null || current.keyVersion() != header.keyVersion()) {
      if (spec.isEquality() && engineKeys.keyring().isWriter()) {
        throw new BlindsumException("a writer keyring cannot write or search an equality column");
      } else if (!spec.isEquality() && engineKeys.keyring().isReader()) {
        throw new BlindsumException("a reader keyring does not write");
      }
      CellWriter writer =
          spec.isEquality()
              ? new EqualityCells(spec, header, engineKeys.version(header))
              : new RandomisedWriter(spec, header, engineKeys, RandomisedWriter.STREAM_CELLS);
      if (current != null) {
        oldWriters.add(current.writer());
      }
      current = new CurrentWriter(header.keyVersion(), writer);
      writing = current;
    }
    return current;
  }

  private CellReader readerOf(ByteBuffer cell) {
    ReaderCache cache = readers;
    CellReader reader = cache.lastUsed(cell);
    return reader != null ? reader : cache.get(CellHeader.of(cell), this::startReading);
  }

  private CellReader startReading(CellHeader header) {
    requireReader();
    KeyVersion version = engineKeys.version(header);
    if (header.kind() == CellHeader.EQUALITY && !spec.isEquality()) {
      // Such a cell is bound to no row, and may be left from a time when the column had equality.
      throw new BlindsumException("the cell is an equality cell, but the column has no equality");
    } else if (engineKeys.keyring().isReader() && !ReaderKeys.hasKeys(version, spec, header)) {
      throw new BlindsumException(
          "this reader keyring was not exported for the column, as this cell has it");
    }
    return header.kind() == CellHeader.EQUALITY
        ? new EqualityCells(spec, header, version)
        : new RandomisedReader(spec, header, version);
  }

  private void requireReader() {
    if (engineKeys.keyring().isWriter()) {
      throw new BlindsumException("this is a writer keyring, which cannot read");
    }
  }

  /**
   * Called after the keyring has changed. A reader that is being made from the old one goes to the
   * old cache.
   */
  void forgetReaders() {
    readers = new ReaderCache();
  }

  synchronized void closeOldWriters() {
    oldWriters.forEach(CellWriter::close);
    oldWriters.clear();
  }

  synchronized void closeWriters() {
    closeOldWriters();
    CurrentWriter current = writing;
    if (current != null) {
      current.writer().close();
    }
    writing = null;
  }
}
