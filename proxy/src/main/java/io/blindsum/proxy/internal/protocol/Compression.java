package io.blindsum.proxy.internal.protocol;

import com.datastax.oss.protocol.internal.Compressor;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.xerial.snappy.Snappy;

/** The compressions of a frame's body that a client may choose. */
public enum Compression implements Compressor<ByteBuf> {
  LZ4 {
    @Override
    long declaredSize(ByteBuf start) {
      return start.readUnsignedInt();
    }

    @Override
    byte[] pack(byte[] plain) {
      byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(plain);
      return ByteBuffer.allocate(Integer.BYTES + block.length)
          .putInt(plain.length)
          .put(block)
          .array();
    }

    @Override
    int unpack(byte[] packed, byte[] plain) {
      return LZ4Factory.safeInstance()
          .safeDecompressor()
          .decompress(packed, Integer.BYTES, packed.length - Integer.BYTES, plain, 0);
    }
  },
  SNAPPY {
    @Override
    long declaredSize(ByteBuf start) throws IOException {
      return Integer.toUnsignedLong(Snappy.uncompressedLength(ByteBufUtil.getBytes(start)));
    }

    @Override
    byte[] pack(byte[] plain) throws IOException {
      return Snappy.compress(plain);
    }

    @Override
    int unpack(byte[] packed, byte[] plain) throws IOException {
      return Snappy.uncompress(packed, 0, packed.length, plain, 0);
    }
  };

  /** How many of a body's first bytes are enough to tell its size. */
  public static final int SIZE_BYTES = 5;

  abstract long declaredSize(ByteBuf start) throws IOException;

  abstract byte[] pack(byte[] plain) throws IOException;

  abstract int unpack(byte[] packed, byte[] plain) throws IOException;

  /** The size that a body which starts so will have. Check it before the body is decompressed. */
  @SuppressWarnings("UnusedException") // the message says it all
  public long sizeOf(ByteBuf body) {
    try {
      return declaredSize(
          body.slice(body.readerIndex(), Math.min(SIZE_BYTES, body.readableBytes())));
    } catch (IOException | IndexOutOfBoundsException e) {
      throw damaged();
    }
  }

  @Override
  public String algorithm() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public ByteBuf compress(ByteBuf plain) {
    try {
      return Unpooled.wrappedBuffer(pack(ByteBufUtil.getBytes(plain)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  @SuppressWarnings("UnusedException") // the message says it all
  public ByteBuf decompress(ByteBuf packed) {
    byte[] plain = new byte[Math.toIntExact(sizeOf(packed))];
    try {
      if (unpack(ByteBufUtil.getBytes(packed), plain) != plain.length) {
        throw damaged();
      }
    } catch (IOException | LZ4Exception e) {
      throw damaged();
    }
    return Unpooled.wrappedBuffer(plain);
  }

  @Override
  public ByteBuf compressWithoutLength(ByteBuf plain) {
    throw new UnsupportedOperationException("Only protocol v5 has segments");
  }

  @Override
  public ByteBuf decompressWithoutLength(ByteBuf packed, int size) {
    throw new UnsupportedOperationException("Only protocol v5 has segments");
  }

  private static MalformedFrameException damaged() {
    return new MalformedFrameException("A compressed body is damaged");
  }
}
