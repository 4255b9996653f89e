package io.blindsum.proxy.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.proxy.internal.protocol.ClientReply;
import io.blindsum.proxy.internal.protocol.Compression;
import io.blindsum.proxy.internal.protocol.MalformedFrameException;
import io.blindsum.proxy.internal.protocol.WireFormat;
import io.blindsum.proxy.internal.server.RequestWindow.Slot;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's bytes into requests. It takes in a frame's body only once there is room for
 * it, and otherwise leaves the bytes to the network. Only the connection's event loop uses it.
 */
final class FrameReader {
  /**
   * How long a frame may wait for memory, and how long each step of its body may then take, while
   * it holds memory that others may need.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final int BODY_STEP_BYTES = 512 * 1024;

  /** A larger buffer is not kept for the little that is left in it. */
  private static final int KEPT_BYTES = 64 * 1024;

  private static final Duration MEMORY_POLL = Duration.ofMillis(10);

  /** No release of Cassandra takes a longer frame, so it is more likely garbage than a request. */
  private static final int LONGEST_FRAME = 256 << 20;

  private static final int FLAGS = 1;
  private static final int STREAM = 2;
  private static final int LENGTH = 5;

  /** What the frames go to. */
  interface RequestHandler {
    /** The format of the connection, given the version of a frame. */
    WireFormat format(int version);

    /** The most bytes in the next frame's body. */
    int frameLimit();

    /** Whether it takes another request now. If not, it calls {@link #resume} when it may. */
    boolean isReady();

    void onRequest(Frame request, Slot slot);

    /** A frame is thrown away unread, for this reason. */
    void onSkipped(int stream, Slot slot, ClientReply reason);

    void onOtherVersion(int version, int stream);

    void onMalformed(int stream, String reason);
  }

  private final Channel channel;
  private final RequestWindow window;
  private final RequestHandler handler;
  private ByteBuf buffer = Unpooled.EMPTY_BUFFER;

  /** The place of the frame whose body is arriving. */
  private @Nullable Slot slot;

  private @Nullable Future<?> timer;
  private long toSkip;
  private int memoryPolls;
  private boolean waiting;
  private boolean stopped;

  FrameReader(Channel channel, RequestWindow window, RequestHandler handler) {
    this.channel = channel;
    this.window = window;
    this.handler = handler;
  }

  /** Takes over the buffer. */
  void read(ByteBuf bytes) {
    if (stopped) {
      bytes.release();
      return;
    }
    buffer = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(channel.alloc(), buffer, bytes);
    resume();
  }

  void resume() {
    waiting = false;
    boolean progress = true;
    while (progress && !stopped && buffer.isReadable()) {
      progress = toSkip > 0 ? skip() : readFrame();
    }
    if (!buffer.isReadable()) {
      buffer.release();
      buffer = Unpooled.EMPTY_BUFFER;
    } else if (buffer.capacity() > KEPT_BYTES && buffer.readableBytes() < buffer.capacity() / 4) {
      ByteBuf large = buffer;
      buffer = channel.alloc().ioBuffer(large.readableBytes()).writeBytes(large);
      large.release();
    } else if (buffer.refCnt() == 1) {
      buffer.discardSomeReadBytes();
    }
    if (channel.config().isAutoRead() == waiting) {
      channel.config().setAutoRead(!waiting);
    }
  }

  /** Drops whatever comes from now on. */
  void stop() {
    stopped = true;
    stopTimer();
    if (slot != null) {
      window.release(slot, 0);
      slot = null;
    }
    buffer.release();
    buffer = Unpooled.EMPTY_BUFFER;
    channel.config().setAutoRead(true);
  }

  private boolean skip() {
    int bytes = (int) Math.min(toSkip, buffer.readableBytes());
    buffer.skipBytes(bytes);
    toSkip -= bytes;
    return true;
  }

  private boolean readFrame() {
    if (buffer.readableBytes() < STREAM + Short.BYTES) {
      return false;
    }
    int version = buffer.getUnsignedByte(buffer.readerIndex());
    int stream = buffer.getShort(buffer.readerIndex() + STREAM);
    if (version < WireFormat.OLDEST || version > WireFormat.NEWEST) {
      handler.onOtherVersion(version, stream);
      return false;
    }
    try {
      return buffer.readableBytes() >= WireFormat.HEADER_BYTES
          && readFrame(handler.format(version), stream);
    } catch (MalformedFrameException e) {
      handler.onMalformed(stream, String.valueOf(e.getMessage()));
      return false;
    }
  }

  private boolean readFrame(WireFormat format, int stream) {
    int length = buffer.getInt(buffer.readerIndex() + LENGTH);
    if (length < 0 || length > LONGEST_FRAME || stream < 0) {
      throw new MalformedFrameException("A frame's length or stream is out of range");
    } else if (slot == null) {
      return admit(format, stream, length);
    } else if (buffer.readableBytes() < WireFormat.HEADER_BYTES + length) {
      if (timer == null) {
        awaitBodyStep(stream);
      }
      return false;
    }
    stopTimer();
    Frame request = format.decode(buffer.readSlice(WireFormat.HEADER_BYTES + length));
    Slot taken = slot;
    slot = null;
    handler.onRequest(request, taken);
    return true;
  }

  private void awaitBodyStep(int stream) {
    int due = buffer.readableBytes() + BODY_STEP_BYTES;
    timer =
        channel
            .eventLoop()
            .schedule(
                () -> {
                  if (buffer.readableBytes() >= due) {
                    awaitBodyStep(stream);
                  } else {
                    handler.onMalformed(stream, "A frame arrives too slowly");
                  }
                },
                PATIENCE.toSeconds(),
                SECONDS);
  }

  private boolean admit(WireFormat format, int stream, int length) {
    long size = sizeOf(format, length);
    if (size < 0) {
      return false;
    } else if (!handler.isReady() || window.isFull()) {
      waiting = true;
      return false;
    }
    boolean tooLarge = size > handler.frameLimit();
    boolean fits = !tooLarge && memoryPolls < PATIENCE.toMillis() / MEMORY_POLL.toMillis();
    Slot admitted = window.tryAdmit(fits ? size : 0);
    if (admitted == null) {
      waiting = true;
      if (timer == null) {
        timer =
            channel
                .eventLoop()
                .schedule(
                    () -> {
                      timer = null;
                      memoryPolls++;
                      resume();
                    },
                    MEMORY_POLL.toMillis(),
                    MILLISECONDS);
      }
      return false;
    }
    stopTimer();
    memoryPolls = 0;
    if (fits) {
      slot = admitted;
    } else {
      toSkip = (long) WireFormat.HEADER_BYTES + length;
      handler.onSkipped(
          stream,
          admitted,
          tooLarge
              ? ClientReply.error(
                  ProtocolConstants.ErrorCode.INVALID,
                  "Request is too big: the proxy takes " + handler.frameLimit() + " bytes")
              : ClientReply.error(
                  ProtocolConstants.ErrorCode.OVERLOADED,
                  "The proxy has no memory for the request now"));
    }
    return true;
  }

  /** The larger of a body's sizes before and after decompression, or -1 if too little has come. */
  private long sizeOf(WireFormat format, int length) {
    if ((buffer.getByte(buffer.readerIndex() + FLAGS) & ProtocolConstants.FrameFlag.COMPRESSED)
        == 0) {
      return length;
    } else if (format.compression == null) {
      throw new MalformedFrameException("A frame is compressed, but STARTUP chose no compression");
    }
    int known = Math.min(length, Compression.SIZE_BYTES);
    return buffer.readableBytes() < WireFormat.HEADER_BYTES + known
        ? -1
        : Math.max(
            length,
            format.compression.sizeOf(
                buffer.slice(buffer.readerIndex() + WireFormat.HEADER_BYTES, known)));
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }
}
