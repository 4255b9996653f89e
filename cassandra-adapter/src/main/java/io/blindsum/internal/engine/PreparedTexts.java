package io.blindsum.internal.engine;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.PreparedQuery;
import java.util.concurrent.CompletionStage;

/** The texts that the engine prepares for itself, kept between calls. Bounded and thread-safe. */
final class PreparedTexts {
  private static final int MAX_CHARACTERS = 1_000_000;

  private final Backend backend;
  private final AsyncCache<String, PreparedQuery> prepared =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARACTERS)
          .<String, PreparedQuery>weigher((text, query) -> text.length())
          .buildAsync();

  PreparedTexts(Backend backend) {
    this.backend = backend;
  }

  /** Takes a text that qualifies all its tables. Cancelling the stage affects no other caller. */
  CompletionStage<PreparedQuery> get(String text) {
    return prepared
        .get(text, (key, executor) -> backend.prepare(key, backend.newAttributes()))
        .copy();
  }
}
