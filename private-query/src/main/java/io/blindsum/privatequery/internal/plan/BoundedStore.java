package io.blindsum.privatequery.internal.plan;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A map that drops its least recently used entries to stay within a size. Unlike a cache with an
 * admission policy it always keeps the newest entry, which is about to be used. Not thread-safe.
 */
public final class BoundedStore<K, V> {
  private record Entry<V>(V value, long bytes) {}

  private final Map<K, Entry<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final long capacity;
  private final Consumer<V> disposal;
  private long used;

  public BoundedStore(long capacity, Consumer<V> disposal) {
    this.capacity = capacity;
    this.disposal = disposal;
  }

  public @Nullable V get(K key) {
    Entry<V> entry = entries.get(key);
    return entry == null ? null : entry.value();
  }

  /** Returns the key's value. If there is none, it makes room for so many bytes and then one. */
  public V getOrMake(K key, long bytes, Supplier<V> maker) {
    V value = get(key);
    if (value == null) {
      shrinkTo(capacity - bytes);
      value = maker.get();
      entries.put(key, new Entry<>(value, bytes));
      used += bytes;
    }
    return value;
  }

  public void clear() {
    shrinkTo(-1);
  }

  private void shrinkTo(long bytes) {
    Iterator<Entry<V>> oldest = entries.values().iterator();
    while (used > bytes && oldest.hasNext()) {
      Entry<V> entry = oldest.next();
      oldest.remove();
      used -= entry.bytes();
      disposal.accept(entry.value());
    }
  }
}
