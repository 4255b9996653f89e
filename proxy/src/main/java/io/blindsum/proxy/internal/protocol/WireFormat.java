package io.blindsum.proxy.internal.protocol;

import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads requests and writes replies in one version of the protocol, with one compression or none.
 * Immutable.
 */
public final class WireFormat {
  public static final int OLDEST = ProtocolConstants.Version.V3;
  public static final int NEWEST = ProtocolConstants.Version.V4;
  public static final int HEADER_BYTES = FrameCodec.V3_ENCODED_HEADER_SIZE;

  /** A smaller body gains too little. */
  private static final int LEAST_COMPRESSED = 512;

  private static final Map<List<Object>, WireFormat> FORMATS = new ConcurrentHashMap<>();

  public final int version;
  public final @Nullable Compression compression;
  private final FrameCodec<ByteBuf> plain;
  private final FrameCodec<ByteBuf> compressing;

  private WireFormat(int version, @Nullable Compression compression) {
    StrictPrimitives primitives = new StrictPrimitives(version);
    this.version = version;
    this.compression = compression;
    this.plain = new FrameCodec<>(primitives, Compressor.none(), new RequestCodecs(version));
    this.compressing =
        compression == null
            ? plain
            : new FrameCodec<>(primitives, compression, new RequestCodecs(version));
  }

  public static WireFormat of(int version, @Nullable Compression compression) {
    return FORMATS.computeIfAbsent(
        Arrays.asList(version, compression), key -> new WireFormat(version, compression));
  }

  /** The whole answer to a frame of any other version. Drivers step down on these very words. */
  public static ByteBuf refuseVersion(int asked, int stream) {
    String text =
        "Invalid or unsupported protocol version (%d); the lowest supported version is %d and the greatest is %d"
            .formatted(asked, OLDEST, NEWEST);
    WireFormat nearest = of(asked < OLDEST ? OLDEST : NEWEST, null);
    return nearest.encode(
        nearest.frameOf(
            ClientReply.error(ProtocolConstants.ErrorCode.PROTOCOL_ERROR, text), stream));
  }

  /**
   * Reads one whole frame, and keeps no part of the buffer.
   *
   * @throws MalformedFrameException if it is no valid request
   */
  @SuppressWarnings("UnusedException") // the library's message may quote a value
  public Frame decode(ByteBuf bytes) {
    try {
      Frame frame = compressing.decode(bytes);
      if (frame.message instanceof Batch batch) {
        requireLevels(batch.consistency, batch.serialConsistency);
        Objects.checkIndex(batch.type, ProtocolConstants.BatchType.COUNTER + 1);
      } else if (frame.message instanceof com.datastax.oss.protocol.internal.request.Query query) {
        requireLevels(query.options.consistency, query.options.serialConsistency);
      } else if (frame.message instanceof Execute execute) {
        requireLevels(execute.options.consistency, execute.options.serialConsistency);
      }
      return frame;
    } catch (MalformedFrameException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new MalformedFrameException("A frame is not a valid request of protocol v" + version);
    }
  }

  private static void requireLevels(int consistency, int serial) {
    if (Math.max(consistency, serial) > ProtocolConstants.ConsistencyLevel.LOCAL_ONE) {
      throw new MalformedFrameException("Unknown code for a consistency level");
    }
  }

  /** A reply with only what this version can say. */
  public Frame frameOf(ClientReply reply, int stream) {
    return version == OLDEST
        ? Frame.forResponse(
            version,
            stream,
            reply.tracingId(),
            Map.of(),
            List.of(),
            ProtocolV3.messageOf(reply.message()))
        : Frame.forResponse(
            version, stream, reply.tracingId(), reply.payload(), reply.warnings(), reply.message());
  }

  /** The bytes of a frame, in a buffer that needs no release. */
  public ByteBuf encode(Frame frame) {
    return compression != null && plain.encodedBodySize(frame) >= LEAST_COMPRESSED
        ? compressing.encode(frame)
        : plain.encode(frame);
  }
}
