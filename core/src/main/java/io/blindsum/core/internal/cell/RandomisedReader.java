package io.blindsum.core.internal.cell;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.ScratchPool;
import io.blindsum.core.internal.ScratchPool.Loan;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.scheme.SummandFormat;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** Opens sealed-only and summable cells. Thread-safe and lock-free. */
final class RandomisedReader implements CellReader {
  private static final int CACHED_STREAMS = 1024;
  private static final int SCHEDULED_STREAMS = 32;
  private static final byte[] NO_DIGEST = {};

  private final ColumnKeys keys;
  private final CellHeader header;
  private final byte[] binding;
  private final @Nullable SummandFormat format;

  // Streams are random, so their first bits pick a slot. A collision only costs a derivation.
  private final AtomicReferenceArray<ColumnKeys.@Nullable StreamKey> streams =
      new AtomicReferenceArray<>(CACHED_STREAMS);

  private final ScratchPool<SealedCopies> copies;

  RandomisedReader(ColumnSpec spec, CellHeader header, KeyVersion version) {
    this.keys = new ColumnKeys(version, spec.context());
    this.header = header;
    this.binding = CellFormat.binding(spec);
    this.copies = new ScratchPool<>(() -> new SealedCopies(binding, SCHEDULED_STREAMS));
    this.format = header.hasSummand() ? Schemes.format(header.kind()) : null;
  }

  @Override
  public byte[] read(byte[] cell, RowKey row) {
    byte[] bound = row.boundBy(header);
    boolean byWriter =
        cell.length > CellLayout.AUTHOR && cell[CellLayout.AUTHOR] == CellLayout.BY_WRITER;
    if (cell.length <= CellLayout.overhead(byWriter, format)) {
      throw CellLayout.damaged();
    }
    int summandOffset = cell.length - CellLayout.tailLength(format);
    byte[] digest = format == null ? NO_DIGEST : format.digest(cell, summandOffset);
    int start = CellLayout.sealedOffset(byWriter);
    int end = CellLayout.sealedEnd(byWriter, summandOffset);
    if (byWriter
        && !MessageDigest.isEqual(
            keys.mac(cell, end, digest, binding, bound),
            Arrays.copyOfRange(cell, end, summandOffset))) {
      throw CellLayout.damaged();
    }
    SecretKey key = streamKey(cell, byWriter);
    try (Loan<SealedCopies> loan = copies.borrow()) {
      return loan.item().open(key, cell, start, end, digest, bound);
    }
  }

  private SecretKey streamKey(byte[] cell, boolean byWriter) {
    int slot =
        (cell[CellLayout.STREAM] << 8 | (cell[CellLayout.STREAM + 1] & 0xff))
            & (CACHED_STREAMS - 1);
    ColumnKeys.StreamKey stream = streams.get(slot);
    if (stream == null || !belongsTo(stream.prefix(), cell, CellLayout.sealedOffset(byWriter))) {
      stream = keys.streamOf(cell, byWriter);
      streams.set(slot, stream);
    }
    return stream.key();
  }

  /** Compares all of the prefix but the counter. */
  private static boolean belongsTo(byte[] prefix, byte[] cell, int length) {
    return Arrays.equals(prefix, 0, CellLayout.COUNTER, cell, 0, CellLayout.COUNTER)
        && Arrays.equals(prefix, CellLayout.AUTHOR, prefix.length, cell, CellLayout.AUTHOR, length);
  }
}
