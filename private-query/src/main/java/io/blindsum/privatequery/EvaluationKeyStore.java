package io.blindsum.privatequery;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.plan.BoundedStore;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.Rejection;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Analysts' evaluation keys, in native memory. Those unused longest are dropped, and are freed once
 * no query runs under them. Thread-safe: uploads take turns, and wait for no query.
 */
final class EvaluationKeyStore implements AutoCloseable {
  /** What keys grow by when unpacked stays below this. All key sets share SEAL's tables. */
  private static final long KEY_OVERHEAD_BYTES = 32 << 20;

  private static final long SMALL_KEY_OVERHEAD_BYTES = 4 << 20;

  /** The holders are the store and the running queries. */
  private record AnalystKeys(Route route, BfvEvaluator evaluator, AtomicInteger holders) {
    boolean hold() {
      return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void release() {
      if (holders.decrementAndGet() == 0) {
        evaluator.close();
      }
    }
  }

  private final long capacity;
  private final BoundedStore<String, AnalystKeys> keys;
  private boolean closed;

  EvaluationKeyStore(long capacity) {
    this.capacity = capacity;
    this.keys = new BoundedStore<>(capacity, AnalystKeys::release);
  }

  synchronized void add(String id, Route route, ByteBuffer material) {
    BfvParameters parameters = RoutePlanner.parameters(route);
    MessageDecoder.require(
        material.remaining() == parameters.keyBytes(), "its keys have the wrong length");
    long bytes =
        parameters.keyBytes()
            + (route == Route.PUBLISHED ? KEY_OVERHEAD_BYTES : SMALL_KEY_OVERHEAD_BYTES);
    if (bytes > capacity) {
      throw new Rejection(
          Rejection.TOO_LARGE,
          "The keys of route %s do not fit in this provider's key store."
              .formatted(RoutePlanner.name(route)));
    } else if (closed) {
      throw QueryQueue.stopping();
    } else if (keys.get(id) == null) {
      // Faulty keys are found out before any good ones make room for them.
      AnalystKeys read = new AnalystKeys(route, read(parameters, material), new AtomicInteger(1));
      keys.getOrMake(id, bytes, () -> read);
    }
  }

  /** Throws a {@link Rejection} unless the keys are here. */
  void require(String id, Route route) {
    hold(id, route).release();
  }

  /** Runs work under some keys, which stay usable until it returns. */
  <T> T use(String id, Route route, Function<BfvEvaluator, T> work) {
    AnalystKeys held = hold(id, route);
    try {
      return work.apply(held.evaluator());
    } finally {
      held.release();
    }
  }

  private AnalystKeys hold(String id, Route route) {
    AnalystKeys stored = keys.get(id);
    if (stored == null || stored.route() != route || !stored.hold()) {
      throw new Rejection(
          Rejection.UNKNOWN_KEYS,
          "There are no evaluation keys with this id for route %s. Upload them."
              .formatted(RoutePlanner.name(route)));
    }
    return stored;
  }

  private static BfvEvaluator read(BfvParameters parameters, ByteBuffer material) {
    try {
      return BfvEvaluator.read(parameters, material);
    } catch (BlindsumException e) {
      throw new Rejection(Rejection.MALFORMED, "The keys cannot be used. " + e.getMessage());
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    keys.clear();
  }
}
