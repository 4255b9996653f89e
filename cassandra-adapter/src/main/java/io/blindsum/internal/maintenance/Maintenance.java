package io.blindsum.internal.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.cql.Names;
import io.blindsum.internal.driver.DriverSchema;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.session.Cells;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What all jobs share: a plain session, the policy and the full keyring. Thread-safe. Closing it
 * leaves the session open.
 */
public final class Maintenance implements AutoCloseable {
  final CqlSession session;
  final Policy policy;
  final Keyring keyring;
  final Pace pace;
  final Observer observer;
  final Server server;
  final Cells cells;
  private final CellEngine engine;

  /** Takes a session that does not encrypt. */
  public Maintenance(
      CqlSession session, Policy policy, Keyring keyring, Pace pace, Observer observer) {
    if (keyring.isWriter()) {
      throw new BlindsumException("A writer keyring cannot read cells: use the full keyring");
    }
    this.session = session;
    this.policy = policy;
    this.keyring = keyring;
    this.pace = pace;
    this.observer = observer;
    this.server = new Server(session, pace.consistency());
    this.engine = CellEngine.create(keyring);
    this.cells = Cells.of(engine, session);
  }

  TablePolicy rules(CqlIdentifier keyspace, CqlIdentifier table) {
    return policy
        .table(keyspace, table)
        .orElseThrow(
            () ->
                new BlindsumException(
                    "The policy encrypts no column of a table named "
                        + Names.cql(keyspace, table)
                        + ". Use the name that stands under blindsum.tables"));
  }

  Optional<TableMetadata> find(CqlIdentifier keyspace, CqlIdentifier table) {
    return session.getMetadata().getKeyspace(keyspace).flatMap(found -> found.getTable(table));
  }

  TableMetadata require(CqlIdentifier keyspace, CqlIdentifier table) {
    return find(keyspace, table)
        .orElseThrow(
            () ->
                new BlindsumException(
                    "The table "
                        + Names.cql(keyspace, table)
                        + " does not exist, or the driver's setting refreshed-keyspaces hides it"));
  }

  /** The table that holds the cells of the application's table, checked against the policy. */
  CellTable stored(CqlIdentifier keyspace, CqlIdentifier table) {
    TablePolicy rules = rules(keyspace, table);
    TableMetadata stored = require(keyspace, rules.storedAs().orElse(table));
    return new CellTable(stored, encryptedColumns(stored, rules), cells);
  }

  /** The policy's columns, checked as if this table were the stored one and they were blobs. */
  Map<CqlIdentifier, ProtectedColumn> encryptedColumns(TableMetadata table, TablePolicy rules) {
    Schema actual = new DriverSchema(session.getMetadata().getKeyspaces());
    Schema.Table shape = actual.table(table.getKeyspace(), table.getName()).orElseThrow();
    Map<CqlIdentifier, DataType> types = new LinkedHashMap<>(shape.columns());
    if (!table.getName().equals(rules.storedAs().orElse(rules.table()))) {
      types.replaceAll((name, type) -> rules.columns().containsKey(name) ? DataTypes.BLOB : type);
    }
    Schema assumed =
        new Schema() {
          @Override
          public Optional<Schema.Table> table(CqlIdentifier keyspace, CqlIdentifier name) {
            return Optional.of(
                new Schema.Table(
                    name, types, shape.partitionKey(), shape.clusteringKey(), shape.statics()));
          }

          @Override
          public Optional<UserDefinedType> type(CqlIdentifier keyspace, CqlIdentifier name) {
            return actual.type(keyspace, name);
          }
        };
    Catalog catalog = new Catalog(policy, assumed);
    return catalog.table(table.getKeyspace(), rules.table()).orElseThrow().encrypted();
  }

  /** Opens the checkpoint of a job, which the settings and the ids of the tables identify. */
  Checkpoint checkpoint(Path file, String settings, TableMetadata... tables) {
    StringBuilder job = new StringBuilder(settings).append(keyring.activeVersion());
    for (TableMetadata table : tables) {
      job.append(table.getId()).append(table.getColumns().keySet());
    }
    byte[] digest = keyring.fingerprint("checkpoint", job.toString().getBytes(UTF_8));
    return Checkpoint.open(file, digest, observer);
  }

  @Override
  public void close() {
    engine.close();
  }
}
