package io.blindsum.core.internal.cell;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.scheme.RowCache;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * An open cache file, whose sealed list of tables says where each row lies. The only length that is
 * read before it is authenticated is that of the list, and it is bounded. Thread-safe.
 */
final class CacheFileIndex {
  private static final byte[] MAGIC = "BSCACHE1".getBytes(US_ASCII);
  private static final int HEADER_LENGTH = MAGIC.length + 3 * Integer.BYTES;
  private static final int LONGEST_LIST = 1 << 20;

  /** No table has this name. */
  private static final String LIST = "";

  private final FileChannel file;
  private final ShareSeal seal;
  private final Map<TableSize, Long> offsets = new HashMap<>();

  private record TableSize(String name, int rowCount, int rowLength) {
    static TableSize of(RowCache table) {
      return new TableSize(table.name(), table.rowCount(), table.rowLength());
    }
  }

  CacheFileIndex(FileChannel file, ShareSeal seal) throws IOException {
    this.file = file;
    this.seal = seal;
    int listLength = readHeader();
    byte[] list = seal.open(LIST, 0, read(HEADER_LENGTH, listLength));
    DataInputStream entries = new DataInputStream(new ByteArrayInputStream(list));
    long offset = (long) HEADER_LENGTH + listLength;
    while (entries.available() > 0) {
      TableSize shape = new TableSize(entries.readUTF(), entries.readInt(), entries.readInt());
      offsets.put(shape, offset);
      offset += (long) shape.rowCount() * (shape.rowLength() + ShareSeal.OVERHEAD);
    }
    if (offset != file.size()) {
      throw ShareSeal.damaged();
    }
  }

  /** What comes before the shares in a plan's file. */
  static byte[] preamble(CachePlan plan) throws IOException {
    ByteArrayOutputStream list = new ByteArrayOutputStream();
    DataOutputStream entries = new DataOutputStream(list);
    for (RowCache table : plan.tables()) {
      entries.writeUTF(table.name());
      entries.writeInt(table.rowCount());
      entries.writeInt(table.rowLength());
    }
    byte[] sealed = plan.seal().seal(LIST, 0, list.toByteArray());
    return ByteBuffer.allocate(HEADER_LENGTH + sealed.length)
        .put(MAGIC)
        .putInt(plan.seal().keyringId())
        .putInt(plan.seal().version())
        .putInt(sealed.length)
        .put(sealed)
        .array();
  }

  boolean holds(RowCache table) {
    return offsets.containsKey(TableSize.of(table));
  }

  /** An authenticated row of a table that the file {@linkplain #holds holds}. */
  byte[] row(RowCache table, int index) {
    int length = table.rowLength() + ShareSeal.OVERHEAD;
    long start = offsets.getOrDefault(TableSize.of(table), Long.MIN_VALUE);
    return seal.open(table.name(), index, read(start + (long) index * length, length));
  }

  private int readHeader() {
    byte[] bytes = read(0, HEADER_LENGTH);
    if (!Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new BlindsumException("it is not a cache file of this release");
    }
    ByteBuffer header = ByteBuffer.wrap(bytes).position(MAGIC.length);
    int keyringId = header.getInt();
    int version = header.getInt();
    if (keyringId != seal.keyringId() || version != seal.version()) {
      throw new BlindsumException(
          "it belongs to version %d of keyring %08x, not to version %d of keyring %08x"
              .formatted(version, keyringId, seal.version(), seal.keyringId()));
    }
    int listLength = header.getInt();
    if (listLength < 0 || listLength > LONGEST_LIST) {
      throw ShareSeal.damaged();
    }
    return listLength;
  }

  private byte[] read(long offset, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    try {
      while (bytes.hasRemaining()) {
        if (file.read(bytes, offset + bytes.position()) < 0) {
          throw new BlindsumException("it is cut short");
        }
      }
    } catch (IOException e) {
      throw new BlindsumException("it cannot be read (" + e + ")", e);
    }
    return bytes.array();
  }
}
