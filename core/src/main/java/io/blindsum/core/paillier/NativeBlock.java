package io.blindsum.core.paillier;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Native memory that starts on a cache line. Closing clears it; the garbage collector frees a block
 * that was not closed. Whoever uses its address or its view must keep the block reachable.
 */
final class NativeBlock implements SquareModulus.FactorRow, AutoCloseable {
  static final int CACHE_LINE = 64;

  private final Memory memory;
  private final long address;
  private final ByteBuffer view;

  NativeBlock(int length) {
    memory = new Memory(length + CACHE_LINE - 1L);
    address = (Pointer.nativeValue(memory) + CACHE_LINE - 1) & -CACHE_LINE;
    // Memory's own method would register the buffer in a global table.
    view = new Pointer(address).getByteBuffer(0, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  static NativeBlock of(byte[] bytes) {
    NativeBlock block = new NativeBlock(bytes.length);
    block.view.put(0, bytes);
    return block;
  }

  long address() {
    requireOpen();
    return address;
  }

  /** Shared between threads, so only for absolute reads and writes. */
  ByteBuffer view() {
    requireOpen();
    return view;
  }

  @Override
  public byte[] toBytes() {
    return memory.getByteArray(address() - Pointer.nativeValue(memory), view.capacity());
  }

  @Override
  public void free() {
    if (memory.valid()) {
      memory.clear();
      memory.close();
    }
  }

  @Override
  public void close() {
    free();
  }

  private void requireOpen() {
    if (!memory.valid()) {
      throw new IllegalStateException("This memory is freed");
    }
  }
}
