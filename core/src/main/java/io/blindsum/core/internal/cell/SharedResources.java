package io.blindsum.core.internal.cell;

import io.blindsum.core.internal.Lazy;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One resource for each name, made for its first holder and closed after its last. Thread-safe.
 * Making or closing one resource delays no other.
 *
 * <p>Only its leases keep a resource reachable from here. A lease that is never closed keeps it
 * from being closed.
 */
final class SharedResources<N, R> {
  private final Map<N, WeakReference<CountedResource>> byName = new WeakHashMap<>();
  private final Consumer<R> closer;

  SharedResources(Consumer<R> closer) {
    this.closer = closer;
  }

  /** The resource of this name, which comes from {@code source} unless somebody holds it. */
  Lease<R> lease(N name, Supplier<R> source) {
    CountedResource counted = join(name, source);
    try {
      R resource = counted.resource.get();
      counted.made = resource;
      return new Lease<>(resource, () -> leave(counted));
    } catch (RuntimeException | Error e) {
      leave(counted);
      throw e;
    }
  }

  private synchronized CountedResource join(N name, Supplier<R> source) {
    WeakReference<CountedResource> known = byName.get(name);
    CountedResource counted = known == null ? null : known.get();
    if (counted == null) {
      counted = new CountedResource(name, source);
      // The map must have the very name that the resource keeps reachable, not an equal one.
      byName.remove(name);
      byName.put(name, new WeakReference<>(counted));
    }
    counted.holders++;
    return counted;
  }

  private void leave(CountedResource counted) {
    synchronized (this) {
      if (--counted.holders > 0) {
        return;
      }
      byName.remove(counted.name);
    }
    R made = counted.made;
    if (made != null) {
      closer.accept(made);
    }
  }

  private final class CountedResource {
    final N name;
    final Lazy<R> resource;
    volatile @Nullable R made;
    int holders;

    CountedResource(N name, Supplier<R> source) {
      this.name = name;
      this.resource = new Lazy<>(source);
    }
  }

  /** One holder's claim on a resource. Closing it again does nothing. */
  static final class Lease<R> implements AutoCloseable {
    private final R resource;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Lease(R resource, Runnable release) {
      this.resource = resource;
      this.release = release;
    }

    R resource() {
      return resource;
    }

    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        release.run();
      }
    }
  }
}
