package io.blindsum.internal.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.internal.backend.PageSizer;

/** A {@link PageSizer} for each shape of row, which outlasts plans. Bounded and thread-safe. */
final class PageSizers {
  private static final int MAX_CHARACTERS = 1_000_000;
  private static final int MIN_WEIGHT = 100;

  private final Cache<String, PageSizer> byShape =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARACTERS)
          .<String, PageSizer>weigher((shape, sizer) -> Math.max(MIN_WEIGHT, shape.length()))
          .build();

  /** A shape names a table and what is selected from it. */
  PageSizer of(String shape) {
    return byShape.get(shape, key -> new PageSizer());
  }
}
