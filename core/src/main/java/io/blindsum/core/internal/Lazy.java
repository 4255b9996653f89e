package io.blindsum.core.internal;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is made on first use, once. Thread-safe, and lock-free after that. */
public final class Lazy<T> {
  private @Nullable Supplier<T> source;
  private volatile @Nullable T value;

  public Lazy(Supplier<T> source) {
    this.source = source;
  }

  public T get() {
    T known = value;
    return known != null ? known : make();
  }

  private synchronized T make() {
    T made = value;
    if (made == null) {
      made = requireNonNull(source).get();
      value = made;
      source = null; // It may hold a secret that the value does not.
    }
    return made;
  }
}
