package io.blindsum.core.internal.cell;

import static java.util.Objects.requireNonNull;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SummandFormat;
import io.blindsum.core.scheme.SummandWriter;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Writes sealed-only and summable cells. Thread-safe and lock-free.
 *
 * <p>All threads share one stream and take counters from it atomically, so a client's ids form long
 * runs and a reader derives few keys. Each thread keeps its own cipher.
 */
final class RandomisedWriter implements CellWriter {
  /** Symmetria also uses the id after a cell's, so the last counter is never given out. */
  static final long STREAM_CELLS = 0xffff_ffffL;

  private static final byte[] NO_DIGEST = {};

  private final ColumnKeys keys;
  private final CellHeader header;
  private final boolean byWriter;
  private final byte[] binding;
  private final @Nullable SummandWriter summands;
  private final int tailLength;
  private final int overhead;
  private final long streamCells;
  private final AtomicReference<OpenStream> current;
  private final ThreadLocal<SealedCopies> copies;

  private record OpenStream(ColumnKeys.StreamKey key, AtomicLong next) {}

  @SuppressWarnings("ThreadLocalUsage") // A cipher that columns shared would redo its key schedule.
  RandomisedWriter(ColumnSpec spec, CellHeader header, EngineKeys engineKeys, long streamCells) {
    this.keys = new ColumnKeys(engineKeys.version(header), spec.context());
    this.header = header;
    this.byWriter = engineKeys.keyring().isWriter();
    this.binding = CellFormat.binding(spec);
    this.copies = ThreadLocal.withInitial(() -> new SealedCopies(binding));
    this.streamCells = streamCells;
    SummandFormat format = header.hasSummand() ? Schemes.format(header.kind()) : null;
    this.tailLength = CellLayout.tailLength(format);
    this.overhead = CellLayout.overhead(byWriter, format);
    this.current =
        new AtomicReference<>(new OpenStream(keys.newStream(header, byWriter), new AtomicLong()));
    this.summands =
        format == null ? null : engineKeys.schemeKey(header).writer(new SchemeColumn(spec, header));
  }

  @Override
  public byte[] write(byte[] padded, @Nullable Summand summand, RowKey row) {
    Draft draft = newDraft(padded, row.boundBy(header));
    if (summands == null) {
      draft.seal(NO_DIGEST);
    } else {
      summands.write(requireNonNull(summand), draft);
    }
    if (!draft.sealed) {
      throw new IllegalStateException("The scheme did not seal its cell");
    }
    return draft.bytes();
  }

  private Draft newDraft(byte[] padded, byte[] row) {
    while (true) {
      OpenStream stream = requireNonNull(current.get());
      long counter = stream.next().getAndIncrement();
      if (counter < streamCells) {
        return new Draft(stream.key(), (int) counter, padded, row);
      }
      current.compareAndSet(
          stream, new OpenStream(keys.newStream(header, byWriter), new AtomicLong()));
    }
  }

  @Override
  public void close() {
    if (summands != null) {
      summands.close();
    }
  }

  private final class Draft implements CellDraft {
    private final ColumnKeys.StreamKey stream;
    private final int counter;
    private final byte[] padded;
    private final byte[] row;
    private byte @Nullable [] adopted;
    private boolean sealed;

    Draft(ColumnKeys.StreamKey stream, int counter, byte[] padded, byte[] row) {
      this.row = row;
      this.stream = stream;
      this.counter = counter;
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
      ByteBuffer.wrap(cell).put(stream.prefix()).putInt(CellLayout.COUNTER, counter);
      adopted = cell;
    }

    @Override
    public void seal(byte[] digest) {
      if (sealed) {
        throw new IllegalStateException("A cell is sealed once, since its nonce is used once");
      }
      sealed = true;
      byte[] cell = bytes();
      copies.get().seal(stream.key(), padded, cell, CellLayout.sealedOffset(byWriter), digest, row);
      if (byWriter) {
        int end = CellLayout.sealedEnd(true, summandOffset());
        System.arraycopy(
            keys.mac(cell, end, digest, binding, row), 0, cell, end, CellLayout.MAC_LENGTH);
      }
    }
  }
}
