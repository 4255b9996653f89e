package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Numbers to and from their CQL bytes. Readers expect bytes that are valid and not empty. */
public final class Numbers {
  private Numbers() {}

  /** A signed big-endian integer of one to eight bytes. */
  public static long toLong(ByteBuffer value) {
    return toLong(value, 0);
  }

  static long toLong(ByteBuffer value, int offset) {
    int start = value.position() + offset;
    long result = value.get(start);
    for (int i = start + 1; i < value.limit(); i++) {
      result = (result << 8) | (value.get(i) & 0xff);
    }
    return result;
  }

  static BigInteger toBigInteger(ByteBuffer value) {
    return new BigInteger(toArray(value));
  }

  static BigDecimal toBigDecimal(ByteBuffer value) {
    if (value.remaining() <= Integer.BYTES) {
      throw Composites.malformed(DataTypes.DECIMAL);
    }
    int scale = value.getInt(value.position());
    int length = value.remaining() - Integer.BYTES;
    return length <= Long.BYTES
        ? BigDecimal.valueOf(toLong(value, Integer.BYTES), scale)
        : new BigDecimal(new BigInteger(toArray(value), Integer.BYTES, length), scale);
  }

  /** A float or a double, told apart by length. */
  static double toDouble(ByteBuffer value) {
    return value.remaining() == Float.BYTES
        ? value.getFloat(value.position())
        : value.getDouble(value.position());
  }

  static byte[] toArray(ByteBuffer value) {
    byte[] bytes = new byte[value.remaining()];
    value.get(value.position(), bytes);
    return bytes;
  }

  /** The low {@code length} bytes of {@code value}. */
  public static ByteBuffer of(long value, int length) {
    byte[] bytes = new byte[length];
    long rest = value;
    for (int i = length - 1; i >= 0; i--) {
      bytes[i] = (byte) rest;
      rest >>= Byte.SIZE;
    }
    return ByteBuffer.wrap(bytes);
  }

  public static ByteBuffer of(BigInteger value) {
    return ByteBuffer.wrap(value.toByteArray());
  }

  public static ByteBuffer of(BigDecimal value) {
    byte[] unscaled = value.unscaledValue().toByteArray();
    return ByteBuffer.allocate(Integer.BYTES + unscaled.length)
        .putInt(value.scale())
        .put(unscaled)
        .flip();
  }

  public static ByteBuffer ofFloat(float value) {
    return of(Float.floatToIntBits(value), Float.BYTES);
  }

  public static ByteBuffer ofDouble(double value) {
    return of(Double.doubleToLongBits(value), Double.BYTES);
  }
}
