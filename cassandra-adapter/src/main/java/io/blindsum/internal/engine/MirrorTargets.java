package io.blindsum.internal.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.rows.RowRepair;

/** What copies rows to the encrypted tables of dual writes, kept between calls. Thread-safe. */
final class MirrorTargets {
  private static final int MAX_ENTRIES = 1000;

  private final Backend backend;
  private final ColumnCiphers ciphers;

  private final Cache<ProtectedTable, RowRepair> repairs =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ENTRIES).build();

  MirrorTargets(Backend backend, ColumnCiphers ciphers) {
    this.backend = backend;
    this.ciphers = ciphers;
  }

  /** A table whose columns have changed is another key, and so gets a new repair. */
  RowRepair repairOf(ProtectedTable table) {
    return repairs.get(table, found -> new RowRepair(backend, ciphers, found));
  }
}
