package io.blindsum.privatequery.internal.plan;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A map that drops its least recently used entries to stay within a size. Unlike a cache with an
 * admission policy it always keeps the newest entry, which is about to be used. Thread-safe.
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

  public synchronized @Nullable V get(K key) {
    Entry<V> entry = entries.get(key);
    return entry == null ? null : entry.value();
  }

  /**
   * Returns the key's value. If there is none, it makes room for so many bytes and then one. Other
   * threads do not wait for the maker.
   */
  public V getOrMake(K key, long bytes, Supplier<V> maker) {
    V value = get(key);
    if (value != null) {
      return value;
    }
    shrinkTo(capacity - bytes);
    return keep(key, new Entry<>(maker.get(), bytes));
  }

  private synchronized V keep(K key, Entry<V> made) {
    V earlier = get(key);
    if (earlier != null) {
      disposal.accept(made.value());
      return earlier;
    }
    shrinkTo(capacity - made.bytes());
    entries.put(key, made);
    used += made.bytes();
    return made.value();
  }

  public synchronized void clear() {
    shrinkTo(-1);
  }

  private synchronized void shrinkTo(long bytes) {
    Iterator<Entry<V>> oldest = entries.values().iterator();
    while (used > bytes && oldest.hasNext()) {
      Entry<V> entry = oldest.next();
      oldest.remove();
      used -= entry.bytes();
      disposal.accept(entry.value());
    }
  }
}
