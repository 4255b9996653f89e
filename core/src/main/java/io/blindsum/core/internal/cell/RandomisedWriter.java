package io.blindsum.core.internal.cell;

import static java.util.Objects.requireNonNull;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.Epoch;
import io.blindsum.core.internal.ScratchPool;
import io.blindsum.core.internal.ScratchPool.Loan;
import io.blindsum.core.internal.cell.SharedResources.Lease;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SummandFormat;
import io.blindsum.core.scheme.SummandWriter;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * Writes sealed-only and summable cells. Thread-safe and lock-free.
 *
 * <p>All threads share one stream and take counters from it atomically, so a client's ids form long
 * runs and a reader derives few keys. A stream ends with its {@link Epoch}.
 *
 * <p>A cell gets its id as late as it can, when the scheme first asks for its bytes and so has its
 * mask. If a snapshot comes after that, every copy finishes the very same cell. With the id taken
 * first, the copies would seal different summands under one nonce.
 */
final class RandomisedWriter implements CellWriter {
  /** Symmetria also uses the id after a cell's, so the last counter is never given out. */
  static final long STREAM_CELLS = 0xffff_ffffL;

  private static final byte[] NO_DIGEST = {};

  private final ColumnKeys keys;
  private final CellHeader header;
  private final boolean byWriter;
  private final byte[] binding;
  private final @Nullable Lease<SummandWriter> summands;
  private final int tailLength;
  private final int overhead;
  private final long streamCells;
  private final ScratchPool<SealedCopies> copies;
  private volatile OpenStream current;

  private record OpenStream(Epoch epoch, ColumnKeys.StreamKey key, AtomicLong next) {}

  private record CellId(ColumnKeys.StreamKey stream, int counter) {}

  RandomisedWriter(ColumnSpec spec, CellHeader header, EngineKeys engineKeys, long streamCells) {
    this.keys = new ColumnKeys(engineKeys.version(header), spec.context());
    this.header = header;
    this.byWriter = engineKeys.keyring().isWriter();
    this.binding = CellFormat.binding(spec);
    this.copies = new ScratchPool<>(() -> new SealedCopies(binding, 1));
    this.streamCells = streamCells;
    SummandFormat format = header.hasSummand() ? Schemes.format(header.kind()) : null;
    this.tailLength = CellLayout.tailLength(format);
    this.overhead = CellLayout.overhead(byWriter, format);
    this.current = openStream();
    this.summands =
        format == null ? null : engineKeys.summandWriter(new SchemeColumn(spec, header));
  }

  @Override
  public byte[] write(byte[] padded, @Nullable Summand summand, RowKey row) {
    Draft draft = new Draft(padded, row.boundBy(header));
    if (summands == null) {
      draft.seal(NO_DIGEST);
    } else {
      summands.resource().write(requireNonNull(summand), draft);
    }
    if (!draft.sealed) {
      throw new IllegalStateException("The scheme did not seal its cell");
    }
    return draft.bytes();
  }

  private CellId takeId() {
    OpenStream stream = current;
    long counter = stream.next().getAndIncrement();
    if (counter >= streamCells || !stream.epoch().isCurrent()) {
      // Threads that get here together each open a stream, and the last one's is shared.
      stream = openStream();
      counter = stream.next().getAndIncrement();
      current = stream;
    }
    return new CellId(stream.key(), (int) counter);
  }

  private OpenStream openStream() {
    Epoch epoch = Epoch.current();
    return new OpenStream(epoch, keys.newStream(header, byWriter), new AtomicLong());
  }

  @Override
  public void close() {
    if (summands != null) {
      summands.close();
    }
  }

  private final class Draft implements CellDraft {
    private final byte[] padded;
    private final byte[] row;
    private byte @Nullable [] adopted;
    private @Nullable CellId id;
    private boolean sealed;

    Draft(byte[] padded, byte[] row) {
      this.row = row;
      this.padded = padded;
    }

    @Override
    public byte[] bytes() {
      if (adopted == null) {
        adopt(new byte[overhead + padded.length]);
      }
      return requireNonNull(adopted);
    }

    @Override
    public int summandOffset() {
      return overhead + padded.length - tailLength;
    }

    @Override
    public void adopt(byte[] cell) {
      if (adopted != null || cell.length != overhead + padded.length) {
        throw new IllegalStateException("A cell takes one array, of its own length");
      }
      id = takeId();
      ByteBuffer.wrap(cell).put(id.stream().prefix()).putInt(CellLayout.COUNTER, id.counter());
      adopted = cell;
    }

    @Override
    public void seal(byte[] digest) {
      if (sealed) {
        throw new IllegalStateException("A cell is sealed once, since its nonce is used once");
      }
      sealed = true;
      byte[] cell = bytes();
      SecretKey key = requireNonNull(id).stream().key();
      try (Loan<SealedCopies> loan = copies.borrow()) {
        loan.item().seal(key, padded, cell, CellLayout.sealedOffset(byWriter), digest, row);
      }
      if (byWriter) {
        int end = CellLayout.sealedEnd(true, summandOffset());
        System.arraycopy(
            keys.mac(cell, end, digest, binding, row), 0, cell, end, CellLayout.MAC_LENGTH);
      }
    }
  }
}
