package io.blindsum.internal.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.check.RecordWriter;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.DriverSchema;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.session.Cells;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What all jobs share: a plain session, the policy and the full keyring. Thread-safe. Closing it
 * leaves the session open.
 */
public final class MaintenanceContext implements AutoCloseable {
  final CqlSession session;
  final Policy policy;
  final Keyring keyring;
  final ScanLimits pace;
  final MaintenanceListener observer;
  final RowQueries server;
  final Cells cells;
  final TableInspector inspector;
  final RecordWriter records;
  private final CellEngine engine;

  /** Takes a session that does not encrypt. */
  public MaintenanceContext(
      CqlSession session, Policy policy, Keyring keyring, ScanLimits pace, MaintenanceListener observer) {
    if (keyring.isWriter()) {
      throw new BlindsumException("A writer keyring cannot read cells: use the full keyring");
    }
    this.session = session;
    this.policy = policy;
    this.keyring = keyring;
    this.pace = pace;
    this.observer = observer;
    this.server = new RowQueries(session, pace.consistency());
    this.engine = CellEngine.create(keyring);
    this.cells = Cells.of(engine, session);
    this.inspector = new TableInspector(session, policy, engine);
    this.records = new RecordWriter(inspector);
  }

  TablePolicy rules(CqlIdentifier keyspace, CqlIdentifier table) {
    return policy
        .table(keyspace, table)
        .orElseThrow(
            () ->
                new BlindsumException(
                    "The policy encrypts no column of a table named "
                        + CqlNames.cql(keyspace, table)
                        + ". Use the name that stands under blindsum.tables"));
  }

  Optional<TableMetadata> find(CqlIdentifier keyspace, CqlIdentifier table) {
    return DriverSchema.findTable(session.getMetadata(), new QualifiedName(keyspace, table));
  }

  TableMetadata require(CqlIdentifier keyspace, CqlIdentifier table) {
    return find(keyspace, table)
        .orElseThrow(
            () ->
                new BlindsumException(
                    "The table "
                        + CqlNames.cql(keyspace, table)
                        + " does not exist, or the driver's setting refreshed-keyspaces hides it"));
  }

  /** The table that holds the cells of the application's table, checked against the policy. */
  CellTable stored(CqlIdentifier keyspace, CqlIdentifier table) {
    TablePolicy rules = rules(keyspace, table);
    TableMetadata stored = require(keyspace, rules.storedAs().orElse(table));
    return new CellTable(stored, encryptedColumns(stored, rules), cells);
  }

  /** Refuses to write these columns of a table that disagrees with the policy or the keyring. */
  void requireAgreement(CellTable table, Predicate<CqlIdentifier> written) {
    inspector.requireAgreement(expected(table.metadata()), written);
  }

  ExpectedTable expected(TableMetadata table) {
    return inspector.catalog().expected(nameOf(table)).orElseThrow();
  }

  static QualifiedName nameOf(TableMetadata table) {
    return new QualifiedName(table.getKeyspace(), table.getName());
  }

  /** The policy's columns, checked as if this table were the stored one and they were blobs. */
  Map<CqlIdentifier, ProtectedColumn> encryptedColumns(TableMetadata table, TablePolicy rules) {
    Catalog catalog = inspector.catalog();
    Schema.Table shape = catalog.schema().table(table.getKeyspace(), table.getName()).orElseThrow();
    Map<CqlIdentifier, DataType> types = new LinkedHashMap<>(shape.columns());
    if (!table.getName().equals(rules.storedAs().orElse(rules.table()))) {
      types.replaceAll((name, type) -> rules.columns().containsKey(name) ? DataTypes.BLOB : type);
    }
    Schema.Table assumed =
        new Schema.Table(
            shape.base(), types, shape.partitionKey(), shape.clusteringKey(), shape.statics());
    Map<CqlIdentifier, ProtectedColumn> columns = new LinkedHashMap<>();
    for (CqlIdentifier name : rules.columns().keySet()) {
      columns.put(name, catalog.storedColumn(table.getKeyspace(), rules, name, assumed));
    }
    return columns;
  }

  /** Opens the checkpoint of a job, which the settings and the ids of the tables identify. */
  ScanCheckpoint checkpoint(Path file, String settings, TableMetadata... tables) {
    StringBuilder job = new StringBuilder(settings).append(keyring.activeVersion());
    for (TableMetadata table : tables) {
      job.append(table.getId()).append(table.getColumns().keySet());
    }
    byte[] digest = keyring.fingerprint("checkpoint", job.toString().getBytes(UTF_8));
    return ScanCheckpoint.open(file, digest, observer);
  }

  @Override
  public void close() {
    engine.close();
  }
}
