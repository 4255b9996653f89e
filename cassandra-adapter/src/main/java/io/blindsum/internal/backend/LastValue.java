package io.blindsum.internal.backend;

import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers what a function gave for the last key that it was asked about. Thread-safe. */
public final class LastValue<K, V> {
  private final Function<K, V> function;
  private volatile Map.@Nullable Entry<K, V> last;

  public LastValue(Function<K, V> function) {
    this.function = function;
  }

  public V get(K key) {
    Map.Entry<K, V> known = last;
    if (known == null || !known.getKey().equals(key)) {
      known = Map.entry(key, function.apply(key));
      last = known;
    }
    return known.getValue();
  }
}
