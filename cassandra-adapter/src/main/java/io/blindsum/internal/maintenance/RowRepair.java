package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.DriverSchema;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.session.Cells;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats in the stored table what a conditional write did to the old one. Paxos chooses such a
 * write's timestamp, so the only way to learn it is to read the row. Thread-safe.
 *
 * <p>Every other write must reach the old table before it is sent to the stored one.
 */
public final class RowRepair {
  private static final Logger LOG = LoggerFactory.getLogger(RowRepair.class);

  /** A repair waits for several reads in turn. The threads end when they are idle. */
  private static final ThreadPoolExecutor THREADS = newThreads();

  private final CqlSession session;
  private final Cells cells;
  private final ProtectedTable table;
  private final Map<ConsistencyLevel, TablePair> pairs = new ConcurrentHashMap<>();

  /**
   * Takes the plain session. It sends nothing yet, and should be kept until the stored table
   * changes.
   */
  public RowRepair(CqlSession session, Cells cells, ProtectedTable table) {
    this.session = session;
    this.cells = cells;
    this.table = table;
  }

  /**
   * Brings a row and its partition's static cells up to date, without blocking the caller.
   *
   * @param plainKey the primary key in the old table, or the partition key for static cells alone
   * @param consistency that of the write, which must be a quorum or more
   */
  public CompletionStage<Void> repair(List<ByteBuffer> plainKey, ConsistencyLevel consistency) {
    return CompletableFuture.runAsync(
        () -> repair(pairs.compute(consistency, this::currentPair), plainKey), THREADS);
  }

  private void repair(TablePair tables, List<ByteBuffer> plainKey) {
    for (ColumnGroup section : tables.sourceSections) {
      if (section.key().size() <= plainKey.size()) {
        List<ByteBuffer> key = plainKey.subList(0, section.key().size());
        // A row that is there already keeps its liveness, which may be older than all its cells.
        RowMover mover = new RowMover(tables, tables.readTarget(section, key).isEmpty());
        section.read(key).ifPresent(entry -> mover.copy(section, entry));
        if (!mover.settle(section, key)) {
          LOG.warn(
              "A row of {} may differ in {}: run `blindsum migrate`", table.label(), table.cql());
        }
      }
    }
  }

  /** A pair from before the old table was altered would not copy its new columns. */
  private TablePair currentPair(ConsistencyLevel consistency, @Nullable TablePair known) {
    TableMetadata old = metadata(table.applicationName());
    if (known != null && known.source.metadata().equals(old)) {
      return known;
    }
    CellTable source = new CellTable(old, Map.of(), cells);
    CellTable target = new CellTable(metadata(table.name()), table.encrypted(), cells);
    StoredSchema.checkTarget(source.metadata(), target);
    return new TablePair(new RowQueries(session, consistency), source, target, value -> false, false);
  }

  private TableMetadata metadata(CqlIdentifier name) {
    return DriverSchema.findTable(session.getMetadata(), new QualifiedName(table.keyspace(), name))
        .orElseThrow(
            () -> new BlindsumException(CqlNames.cql(table.keyspace(), name) + " does not exist"));
  }

  private static ThreadPoolExecutor newThreads() {
    ThreadFactory daemons =
        task -> {
          Thread thread = new Thread(task, "blindsum-row-repair");
          thread.setDaemon(true);
          return thread;
        };
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(64, 64, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), daemons);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
