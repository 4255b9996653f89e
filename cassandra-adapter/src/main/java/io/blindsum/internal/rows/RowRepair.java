package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.DualWrite;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Schema;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

  private final Backend backend;
  private final ColumnCiphers ciphers;
  private final DualWrite migration;
  private final Map<ConsistencyLevel, TablePair> pairs = new ConcurrentHashMap<>();

  /** Sends nothing yet. It should be kept until either table changes. */
  public RowRepair(Backend backend, ColumnCiphers ciphers, DualWrite migration) {
    this.backend = backend;
    this.ciphers = ciphers;
    this.migration = migration;
  }

  /**
   * Brings a row and its partition's static cells up to date.
   *
   * @param plainKey the application's primary key, or the partition key for static cells alone
   * @param consistency that of the write, which must be a quorum or more
   */
  public void repair(List<ByteBuffer> plainKey, ConsistencyLevel consistency) {
    TablePair tables = pairs.compute(consistency, this::currentPair);
    for (ColumnGroup group : tables.sourceGroups) {
      if (group.key.size() <= plainKey.size()) {
        List<ByteBuffer> key = tables.source.sealKey(plainKey.subList(0, group.key.size()));
        // A row that is there already keeps its liveness, which may be older than all its cells.
        RowMover mover = new RowMover(tables, tables.readTarget(group, key).isEmpty());
        group.read(key).ifPresent(entry -> mover.copy(group, entry));
        if (!mover.settle(group, key)) {
          LOG.warn(
              "A row of {} may differ in {}: run `blindsum migrate`",
              migration.target().label(),
              migration.target().cql());
        }
      }
    }
  }

  /** A pair from before the old table was altered would not copy its new columns. */
  private TablePair currentPair(ConsistencyLevel consistency, @Nullable TablePair known) {
    CellTable source = cellTable(migration.source());
    if (known != null && known.source.schema.equals(source.schema)) {
      return known;
    }
    CellTable target = cellTable(migration.target());
    target.requireShapeOf(source.schema);
    return new TablePair(
        new RowQueries(backend, consistency), source, target, (column, value) -> false, false);
  }

  private CellTable cellTable(ProtectedTable table) {
    QualifiedName qualified = new QualifiedName(table.keyspace(), table.name());
    Schema.Table schema =
        backend
            .schema()
            .table(table.keyspace(), table.name())
            .orElseThrow(() -> new BlindsumException(qualified + " does not exist"));
    if (!schema.primaryKey().equals(table.schema().primaryKey())) {
      // Keys are given by position, so an encrypted part would be sent as a plain one.
      throw new BlindsumException("The primary key of " + qualified + " has changed");
    }
    return new CellTable(qualified, schema, table.encrypted(), ciphers);
  }
}
