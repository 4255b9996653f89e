package io.blindsum.internal.engine;

import io.blindsum.core.internal.cell.ColumnCipher;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Derives the keys of slow columns before their first writes, once for all that wait. Thread-safe.
 */
final class KeySetUp {
  private final EngineExecutor executor;
  private final Map<ColumnCipher, CompletableFuture<?>> running = new HashMap<>();

  KeySetUp(EngineExecutor executor) {
    this.executor = executor;
  }

  /** Completes when the statements' columns can be written. Null if they can be now. */
  @Nullable CompletableFuture<?> start(List<PlannedStatement> statements) {
    Set<CompletableFuture<?>> awaited = Collections.newSetFromMap(new IdentityHashMap<>(0));
    for (PlannedStatement statement : statements) {
      for (ColumnCipher cipher : statement.compiled().slowCiphers) {
        if (!cipher.isSetUp()) {
          awaited.add(start(cipher));
        }
      }
    }
    return awaited.isEmpty()
        ? null
        : CompletableFuture.allOf(awaited.toArray(CompletableFuture<?>[]::new));
  }

  private synchronized CompletableFuture<?> start(ColumnCipher cipher) {
    running.values().removeIf(CompletableFuture::isDone);
    // A write that needs the key meets the failure again, and reports it.
    return running.computeIfAbsent(
        cipher, key -> executor.runBlocking(cipher::setUp).exceptionally(failure -> null));
  }
}
