package io.blindsum.internal.engine;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.Values;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a result that the client makes has been read: the paging state that the application may
 * save. Like Cassandra's, it holds primary keys as stored and no other value.
 *
 * @param key the last row's or group's
 * @param returned how many were returned so far, for LIMIT
 * @param inPartition how many of those were from the last partition, for PER PARTITION LIMIT
 * @param restart where the server is asked to go on: its own paging state, or a token. Under a
 *     filter this is the start of the page that had the key, since the key would show the server a
 *     match
 */
record ClientPagingState(
    List<@Nullable ByteBuffer> key, int returned, int inPartition, @Nullable ByteBuffer restart) {
  private static final int MARK = 0xb11d_a602;

  ByteBuffer toBytes() {
    List<@Nullable ByteBuffer> values = new ArrayList<>(key);
    values.add(restart);
    ByteBuffer fields = Values.packFields(values);
    ByteBuffer bytes = ByteBuffer.allocate(3 * Integer.BYTES + fields.remaining());
    return bytes.putInt(MARK).putInt(returned).putInt(inPartition).put(fields).flip();
  }

  static ClientPagingState read(ByteBuffer state, int keySize) {
    ByteBuffer bytes = state.duplicate();
    try {
      int mark = bytes.getInt();
      int returned = bytes.getInt();
      int inPartition = bytes.getInt();
      List<@Nullable ByteBuffer> values = new ArrayList<>();
      while (bytes.hasRemaining()) {
        int length = bytes.getInt();
        values.add(length < 0 ? null : bytes.slice(bytes.position(), length));
        bytes.position(bytes.position() + Math.max(0, length));
      }
      if (mark != MARK
          || keySize == 0
          || values.size() != keySize + 1
          || returned < 0
          || inPartition < 0) {
        throw foreign();
      }
      return new ClientPagingState(
          values.subList(0, keySize), returned, inPartition, values.get(keySize));
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw foreign();
    }
  }

  private static BlindsumException foreign() {
    return new BlindsumException("The paging state does not come from this statement");
  }
}
