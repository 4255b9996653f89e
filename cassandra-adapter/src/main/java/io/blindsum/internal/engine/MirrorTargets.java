package io.blindsum.internal.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.plan.DualWrite;
import io.blindsum.internal.rows.RowRepair;

/** What copies rows to the new tables of dual writes, kept between calls. Thread-safe. */
final class MirrorTargets {
  private static final int MAX_ENTRIES = 1000;

  private final Backend backend;
  private final ColumnCiphers ciphers;

  private final Cache<DualWrite, RowRepair> repairs =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ENTRIES).build();

  MirrorTargets(Backend backend, ColumnCiphers ciphers) {
    this.backend = backend;
    this.ciphers = ciphers;
  }

  /** Tables whose columns have changed are another key, and so get a new repair. */
  RowRepair repairOf(DualWrite tables) {
    return repairs.get(tables, found -> new RowRepair(backend.version5().join(), ciphers, found));
  }
}
