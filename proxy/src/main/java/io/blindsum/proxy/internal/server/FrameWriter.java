package io.blindsum.proxy.internal.server;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.response.result.Rows;
import io.blindsum.proxy.internal.protocol.ClientReply;
import io.blindsum.proxy.internal.protocol.WireFormat;
import io.blindsum.proxy.internal.server.RequestWindow.Slot;
import io.blindsum.proxy.internal.statement.ByteBudget;
import io.blindsum.proxy.internal.statement.ErrorReplies;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sends a connection's replies, many in one write, and counts what its client has yet to read.
 * Thread-safe.
 */
final class FrameWriter {
  /** With this much unread, the connection's requests are not read either. */
  private static final int BACKLOG_BYTES = 64 * 1024;

  /** A conditional write that was applied has a smaller answer, which must never be dropped. */
  private static final int LEAST_DROPPED_BYTES = 1024;

  private static final int WRITE_BYTES = 64 * 1024;

  private record Outgoing(ByteBuf bytes, @Nullable Slot slot) {}

  private final Channel channel;
  private final RequestWindow window;
  private final ByteBudget budget;
  private final Runnable progressed;
  private final Queue<Outgoing> queue = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final AtomicLong unsent = new AtomicLong();

  /** Takes what to run on the event loop whenever replies have left. */
  FrameWriter(Channel channel, RequestWindow window, ByteBudget budget, Runnable progressed) {
    this.channel = channel;
    this.window = window;
    this.budget = budget;
    this.progressed = progressed;
  }

  boolean hasBacklog() {
    return unsent.get() >= BACKLOG_BYTES;
  }

  boolean isEmpty() {
    return unsent.get() == 0;
  }

  /** Sends a reply, and then frees its request's slot. */
  void send(WireFormat format, int stream, ClientReply reply, @Nullable Slot slot) {
    ByteBuf bytes;
    try {
      bytes = format.encode(format.frameOf(reply, stream));
    } catch (RuntimeException | OutOfMemoryError e) {
      bytes = format.encode(format.frameOf(ErrorReplies.of(e), stream));
    }
    int size = bytes.readableBytes();
    boolean caughtUp = isEmpty();
    if (!(reply.message() instanceof Rows)
        || size < (caughtUp ? BACKLOG_BYTES : LEAST_DROPPED_BYTES)) {
      send(bytes, slot);
    } else if (budget.tryTake(size, caughtUp ? budget.limit : budget.limit / 2)) {
      // Clients that are behind leave half of the memory to the others.
      enqueue(bytes, slot);
    } else {
      send(
          format,
          stream,
          ClientReply.error(
              ProtocolConstants.ErrorCode.OVERLOADED,
              "The proxy holds too many results that clients have not read. Ask again, or for smaller pages"),
          slot);
    }
  }

  void send(ByteBuf bytes, @Nullable Slot slot) {
    budget.tryTake(bytes.readableBytes(), Long.MAX_VALUE);
    enqueue(bytes, slot);
  }

  private void enqueue(ByteBuf bytes, @Nullable Slot slot) {
    unsent.addAndGet(bytes.readableBytes());
    queue.add(new Outgoing(bytes, slot));
    if (scheduled.compareAndSet(false, true)) {
      channel.eventLoop().execute(this::flush);
    }
  }

  private void flush() {
    scheduled.set(false);
    List<ByteBuf> batch = new ArrayList<>();
    int size = 0;
    for (Outgoing next = queue.poll(); next != null; next = queue.poll()) {
      if (next.slot() != null) {
        window.release(next.slot(), next.bytes().readableBytes());
      }
      batch.add(next.bytes());
      size += next.bytes().readableBytes();
      if (size >= WRITE_BYTES || queue.isEmpty()) {
        write(batch, size);
        batch.clear();
        size = 0;
      }
    }
    channel.flush();
    progressed.run();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a failed write closes the connection
  private void write(List<ByteBuf> batch, int size) {
    ByteBuf joined = channel.alloc().ioBuffer(size);
    batch.forEach(joined::writeBytes);
    channel
        .write(joined)
        .addListener(
            written -> {
              budget.giveBack(size);
              unsent.addAndGet(-size);
              if (!written.isSuccess()) {
                channel.close();
              }
              progressed.run();
            });
  }
}
