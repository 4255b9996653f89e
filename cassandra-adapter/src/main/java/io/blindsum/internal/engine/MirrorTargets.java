package io.blindsum.internal.engine;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.rows.RowRepair;
import java.util.concurrent.CompletionStage;

/** What dual writes prepare for the encrypted tables, kept between calls. Thread-safe. */
final class MirrorTargets {
  private static final int MAX_ENTRIES = 1000;

  private final Backend backend;
  private final ColumnCiphers ciphers;
  private final AsyncCache<String, PreparedQuery> repeats =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ENTRIES).buildAsync();
  private final Cache<ProtectedTable, RowRepair> repairs =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ENTRIES).build();

  MirrorTargets(Backend backend, ColumnCiphers ciphers) {
    this.backend = backend;
    this.ciphers = ciphers;
  }

  CompletionStage<PreparedQuery> prepared(Template repeat) {
    return repeats.get(
        repeat.text(), (text, executor) -> backend.prepare(text, backend.newAttributes()));
  }

  /** A table whose columns have changed is another key, and so gets a new repair. */
  RowRepair repairOf(ProtectedTable table) {
    return repairs.get(table, found -> new RowRepair(backend, ciphers, found));
  }
}
