package io.blindsum.core.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Entries 0, 1, 2 and so on, made on all cores when first needed. Thread-safe; reads take no lock.
 */
public final class GrowingCache<T> {
  private final IntFunction<T> source;
  private volatile List<T> entries = List.of();

  public GrowingCache(IntFunction<T> source) {
    this.source = source;
  }

  /** At least the first {@code count} entries. */
  public List<T> first(int count) {
    List<T> known = entries;
    return known.size() >= count ? known : grow(count);
  }

  private synchronized List<T> grow(int count) {
    List<T> grown = new ArrayList<>(entries);
    grown.addAll(IntStream.range(grown.size(), count).parallel().mapToObj(source).toList());
    entries = grown;
    return grown;
  }
}
