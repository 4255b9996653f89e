package io.blindsum.proxy.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/**
 * The driver's primitives, made fit for a server. The driver's own believe any length, read "unset"
 * as null, and replace bytes that are not UTF-8. Its buffers are on the heap and need no release.
 */
final class StrictPrimitives extends ByteBufPrimitiveCodec {
  private static final int UNSET_LENGTH = -2;
  private static final int MAX_SHORT = 0xffff;

  private final boolean hasUnset;

  StrictPrimitives(int version) {
    super(UnpooledByteBufAllocator.DEFAULT);
    this.hasUnset = version >= ProtocolConstants.Version.V4;
  }

  /** As much of a text as is sure to fit a string of the protocol. */
  static String shortened(String text) {
    return text.length() <= MAX_SHORT / 3
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_SHORT / 8));
  }

  @Override
  public ByteBuf allocate(int size) {
    return Unpooled.wrappedBuffer(new byte[size]).clear();
  }

  @Override
  public ByteBuf concat(ByteBuf left, ByteBuf right) {
    return Unpooled.wrappedBuffer(left, right);
  }

  @Override
  public @Nullable ByteBuffer readBytes(ByteBuf source) {
    int length = source.readInt();
    if (length >= 0) {
      return ByteBuffer.wrap(take(source, length));
    } else if (hasUnset && length < UNSET_LENGTH) {
      throw new MalformedFrameException("A value has a negative length");
    }
    return hasUnset && length == UNSET_LENGTH ? ProtocolConstants.UNSET_VALUE : null;
  }

  @Override
  public String readString(ByteBuf source) {
    return text(source, source.readUnsignedShort());
  }

  @Override
  public String readLongString(ByteBuf source) {
    return text(source, source.readInt());
  }

  @Override
  public void writeUnsignedShort(int value, ByteBuf target) {
    if (value > MAX_SHORT) {
      throw new IllegalArgumentException("Too long for the protocol");
    }
    super.writeUnsignedShort(value, target);
  }

  @SuppressWarnings("UnusedException") // the message says it all
  private static String text(ByteBuf source, int length) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(take(source, length))).toString();
    } catch (CharacterCodingException e) {
      throw new MalformedFrameException("A string is not UTF-8");
    }
  }

  private static byte[] take(ByteBuf source, int length) {
    if (length < 0 || length > source.readableBytes()) {
      throw new MalformedFrameException("A length points outside its frame");
    }
    byte[] bytes = new byte[length];
    source.readBytes(bytes);
    return bytes;
  }
}
