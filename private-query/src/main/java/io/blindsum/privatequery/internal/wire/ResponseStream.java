package io.blindsum.privatequery.internal.wire;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The body of one HTTP response. Java 17's own stream ignores interrupts and has no timeout, while
 * a read of this one ends on either. One thread reads. Any may close it, which hangs up unless the
 * response is complete.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The actions cannot fail, and nothing awaits them.
final class ResponseStream extends InputStream implements HttpResponse.BodySubscriber<InputStream> {
  /** Some bytes, or else the end: a failure, or none if the response is complete. */
  private record Arrival(List<ByteBuffer> buffers, boolean last, @Nullable Throwable failure) {}

  private final Duration patience;
  private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private final CompletableFuture<Boolean> hungUp = new CompletableFuture<>();
  private final Deque<ByteBuffer> unread = new ArrayDeque<>();
  private volatile boolean ended;

  ResponseStream(Duration patience) {
    this.patience = patience;
  }

  /** Waits for the response of which this is the body. */
  <T> T awaitHeaders(Future<T> response) throws IOException {
    hungUp.thenRun(() -> response.cancel(true));
    try {
      return response.get();
    } catch (ExecutionException e) {
      throw asIoException(e.getCause());
    } catch (CancellationException e) {
      throw new ClosedChannelException();
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    while (unread.isEmpty() && !ended) {
      receive();
    }
    if (unread.isEmpty()) {
      return -1;
    }
    ByteBuffer buffer = unread.getFirst();
    int count = Math.min(length, buffer.remaining());
    buffer.get(target, offset, count);
    if (!buffer.hasRemaining()) {
      unread.removeFirst();
    }
    return count;
  }

  private void receive() throws IOException {
    Arrival arrival;
    try {
      arrival = arrivals.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw interrupted();
    }
    if (arrival == null) {
      throw new HttpTimeoutException("the response stalled");
    } else if (arrival.failure() != null) {
      throw asIoException(arrival.failure());
    }
    ended = arrival.last();
    arrival.buffers().stream().filter(ByteBuffer::hasRemaining).forEach(unread::add);
    if (!ended) {
      subscription.join().request(1);
    }
  }

  private static IOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException();
  }

  private static IOException asIoException(@Nullable Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof IOException known ? known : new IOException(failure);
  }

  @Override
  public void close() {
    if (!ended && hungUp.complete(true)) {
      onError(new ClosedChannelException());
      subscription.thenAccept(Flow.Subscription::cancel);
    }
  }

  @Override
  public CompletionStage<InputStream> getBody() {
    return CompletableFuture.completedFuture(this);
  }

  @Override
  public void onSubscribe(Flow.Subscription source) {
    subscription.complete(source);
    source.request(1);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    arrivals.add(new Arrival(buffers, false, null));
  }

  @Override
  public void onError(Throwable failure) {
    arrivals.add(new Arrival(List.of(), true, failure));
  }

  @Override
  public void onComplete() {
    arrivals.add(new Arrival(List.of(), true, null));
  }
}
