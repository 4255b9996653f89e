package io.blindsum.core.internal.cell;

import io.blindsum.core.cell.CellHeader;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One column's readers, by the header of their cells. Thread-safe and lock-free. */
final class ReaderCache {
  /** Headers come from the server, so what is kept for them needs a bound. */
  private static final int MOST_HEADERS = 64;

  private final Map<CellHeader, CellReader> readers = new ConcurrentHashMap<>();
  private volatile @Nullable LastReader last;

  private record LastReader(ByteBuffer header, CellReader reader) {
    boolean fits(ByteBuffer cell) {
      int start = cell.position();
      return cell.remaining() >= CellHeader.LENGTH
          && cell.order() == header.order()
          && cell.getLong(start) == header.getLong(0)
          && cell.getInt(start + Long.BYTES) == header.getInt(Long.BYTES);
    }
  }

  /**
   * The reader that was used last, if it is this cell's. Most cells find theirs so, with no
   * look-up.
   */
  @Nullable CellReader lastUsed(ByteBuffer cell) {
    LastReader known = last;
    return known != null && known.fits(cell) ? known.reader() : null;
  }

  CellReader get(CellHeader header, Function<CellHeader, CellReader> source) {
    CellReader reader = readers.get(header);
    if (reader == null) {
      reader = source.apply(header);
      if (readers.size() >= MOST_HEADERS) {
        readers.clear();
      }
      readers.put(header, reader);
    }
    last = new LastReader(ByteBuffer.wrap(header.toBytes()), reader);
    return reader;
  }
}
