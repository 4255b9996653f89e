package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.internal.maintenance.RowRepair;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Template;
import java.util.concurrent.CompletionStage;

/** What dual writes prepare for the encrypted tables, kept between calls. Thread-safe. */
final class MirrorTargets {
  private static final int MAX_ENTRIES = 1000;

  private final CqlSession session;
  private final Cells cells;
  private final AsyncCache<String, PreparedStatement> repeats =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ENTRIES).buildAsync();
  private final Cache<ProtectedTable, RowRepair> repairs =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ENTRIES).build();

  MirrorTargets(CqlSession session, Cells cells) {
    this.session = session;
    this.cells = cells;
  }

  CompletionStage<PreparedStatement> prepared(Template repeat) {
    return repeats.get(
        repeat.text(), (text, executor) -> session.prepareAsync(text).toCompletableFuture());
  }

  /** A table whose columns have changed is another key, and so gets a new repair. */
  RowRepair repairOf(ProtectedTable table) {
    return repairs.get(table, found -> new RowRepair(session, cells, found));
  }
}
