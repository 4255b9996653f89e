package io.blindsum.internal.engine;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.Values;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a grouped result has been read: the paging state that the application may save. Like
 * Cassandra's, it holds a primary key as stored and no other value.
 *
 * @param key the last group's
 * @param returned the groups returned so far, for LIMIT
 * @param inPartition the groups of the last partition so far, for PER PARTITION LIMIT
 */
record GroupPagingState(List<@Nullable ByteBuffer> key, int returned, int inPartition) {
  private static final int MARK = 0xb11d_a601;

  ByteBuffer toBytes() {
    ByteBuffer fields = Values.packFields(key);
    ByteBuffer bytes = ByteBuffer.allocate(3 * Integer.BYTES + fields.remaining());
    return bytes.putInt(MARK).putInt(returned).putInt(inPartition).put(fields).flip();
  }

  static GroupPagingState read(ByteBuffer state, int keySize) {
    ByteBuffer bytes = state.duplicate();
    try {
      int mark = bytes.getInt();
      GroupPagingState position =
          new GroupPagingState(new ArrayList<>(), bytes.getInt(), bytes.getInt());
      while (bytes.hasRemaining()) {
        int length = bytes.getInt();
        position.key.add(length < 0 ? null : bytes.slice(bytes.position(), length));
        bytes.position(bytes.position() + Math.max(0, length));
      }
      if (mark != MARK || keySize == 0 || position.key.size() != keySize) {
        throw foreign();
      }
      return position;
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw foreign();
    }
  }

  private static BlindsumException foreign() {
    return new BlindsumException("The paging state does not come from this statement");
  }
}
