package io.blindsum.privatequery.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Writes a message: a version, big-endian fields, and a CRC-32C of them all. Not thread-safe. */
public final class MessageEncoder {
  /** It covers the parameters and the planner too, as both sides must make the same plan. */
  static final int VERSION = 2;

  private ByteBuffer buffer = ByteBuffer.allocate(256).putInt(VERSION);

  public MessageEncoder integer(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  public MessageEncoder flag(boolean value) {
    return integer(value ? 1 : 0);
  }

  public MessageEncoder number(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  public MessageEncoder bytes(byte[] value) {
    room(Integer.BYTES + value.length).putInt(value.length).put(value);
    return this;
  }

  public MessageEncoder text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  public MessageEncoder choice(Enum<?> value) {
    return text(value.name());
  }

  /** Writes a count, and then lets {@code writer} write each item. */
  public <T> MessageEncoder list(Collection<T> items, Consumer<T> writer) {
    integer(items.size());
    items.forEach(writer);
    return this;
  }

  /** Ends the message. */
  public byte[] finish() {
    CRC32C checksum = new CRC32C();
    checksum.update(buffer.array(), 0, buffer.position());
    integer((int) checksum.getValue());
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private ByteBuffer room(int length) {
    if (buffer.remaining() < length) {
      int capacity = Math.max(2 * buffer.capacity(), buffer.position() + length + 256);
      buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
    }
    return buffer;
  }
}
