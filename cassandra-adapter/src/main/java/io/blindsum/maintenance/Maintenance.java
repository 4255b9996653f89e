package io.blindsum.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.check.RecordWriter;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.KeyringWatcher;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.DriverBackend;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.Mismatch;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.rows.RowQueries;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Jobs over whole tables, while the application keeps running. A table is named as {@code
 * keyspace.table}, as in the policy. Each call blocks, tells the listener of each row that it
 * cannot handle, and throws a {@link BlindsumException} or the driver's own if it cannot go on.
 *
 * <p>Thread-safe. Closing it leaves the session open.
 */
public final class Maintenance implements AutoCloseable {
  final Backend backend;
  final Policy policy;

  final ScanLimits limits;
  final MaintenanceListener listener;
  final RowQueries queries;
  final ColumnCiphers ciphers;
  final TableInspector inspector;
  final RecordWriter records;
  private final KeyringSource source;
  private final KeyringWatcher keys;

  Maintenance(
      Backend backend,
      Policy policy,
      KeyringSource source,
      ScanLimits limits,
      MaintenanceListener listener) {
    this.source = source;
    this.keys =
        KeyringWatcher.start(
            "blindsum-maintenance",
            source,
            each -> each.requireFull("read every cell"),
            listener::note);
    this.backend = backend;
    this.policy = policy;

    this.limits = limits;
    this.listener = listener;
    this.queries = new RowQueries(backend, limits.consistency());
    this.ciphers = new ColumnCiphers(keys.engine, false);
    this.inspector = new TableInspector(backend, policy, ciphers.engine);
    this.records = new RecordWriter(inspector);
  }

  /** Takes the driver's own session, and the full keyring. */
  public static Maintenance open(
      CqlSession plain,
      Policy policy,
      Keyring keyring,
      ScanLimits limits,
      MaintenanceListener listener) {
    return open(plain, policy, KeyringSource.fixed(keyring), limits, listener);
  }

  /**
   * The same for jobs that follow the changes of a keyring, as a session does. The listener is told
   * of a file that is not taken.
   */
  public static Maintenance open(
      CqlSession plain,
      Policy policy,
      KeyringSource keyring,
      ScanLimits limits,
      MaintenanceListener listener) {
    if (plain instanceof EncryptedSession) {
      throw new BlindsumException("This session is encrypted. Give a plain one");
    }
    return new Maintenance(new DriverBackend(plain), policy, keyring, limits, listener);
  }

  /** Opens every cell of a table, or of both under dual-write, and writes nothing. */
  public VerificationReport verify(String table) {
    return Verification.run(this, inUse(QualifiedName.require(table)));
  }

  /**
   * Moves cells to the active key version, and to the policy's scheme and scale. Under dual-write
   * it does so in both tables.
   *
   * @param columns none for all but the {@code equality} columns
   * @param checkpoint where progress is kept, so that a run which was stopped can go on
   */
  public ReencryptionReport reencrypt(String table, List<CqlIdentifier> columns, Path checkpoint) {
    return Reencryption.run(this, inUse(QualifiedName.require(table)), columns, checkpoint);
  }

  /**
   * Checks the policy and the old table, and creates the {@code stored-as} table if it is missing.
   *
   * @param from the old table, if it is plain and has another name. The policy's {@code
   *     migrate-from} names an encrypted one
   * @param offline whether the caller vouches that nothing writes to either table
   */
  public Migration prepareMigration(String table, @Nullable CqlIdentifier from, boolean offline) {
    QualifiedName name = QualifiedName.require(table);
    return Migration.prepare(this, name.keyspace(), name.table(), from, offline);
  }

  /**
   * Makes sure that nothing needs a key version, now or later, and has it removed. If equality
   * columns still use it, it is kept for those alone. The job works at consistency ALL. If it
   * fails, no client stays blocked.
   *
   * @param settle how long running clients get to move off the version and to finish their writes
   * @param removeKey takes the version out of the keyring's file, as {@link KeyringFile#retire}
   *     does
   * @param narrowKey is run in its place to keep the version, as {@link KeyringFile#narrow} does
   * @return how many tables were scanned
   */
  public int retire(int version, Duration settle, Runnable removeKey, Runnable narrowKey) {
    ScanLimits all =
        new ScanLimits(ConsistencyLevel.ALL, limits.concurrency(), limits.rowsPerSecond());
    try (Maintenance job = new Maintenance(backend, policy, source, all, listener)) {
      return Retirement.run(job, version, settle, removeKey, narrowKey);
    }
  }

  /** The keyring as it is now. */
  Keyring keyring() {
    return ciphers.engine.keyring();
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

  /** A table with all its columns taken as plain. */
  Optional<CellTable> find(CqlIdentifier keyspace, CqlIdentifier table) {
    return backend
        .schema()
        .table(keyspace, table)
        .filter(schema -> schema.base().equals(table))
        .map(
            schema -> new CellTable(new QualifiedName(keyspace, table), schema, Map.of(), ciphers));
  }

  CellTable require(CqlIdentifier keyspace, CqlIdentifier table) {
    return find(keyspace, table)
        .orElseThrow(
            () ->
                new BlindsumException(
                    "The table "
                        + CqlNames.cql(keyspace, table)
                        + " does not exist, or the driver's setting refreshed-keyspaces hides it"));
  }

  /** The tables that hold the cells of the application's table, with the old one first. */
  private List<CellTable> inUse(QualifiedName table) {
    return rules(table.keyspace(), table.table()).tablesInUse().stream()
        .filter(rules -> !rules.columns().isEmpty())
        .map(rules -> stored(table.keyspace(), rules))
        .toList();
  }

  /** The table that an entry describes, checked against it. */
  CellTable stored(CqlIdentifier keyspace, TablePolicy rules) {
    CellTable stored = require(keyspace, rules.storedName());
    return new CellTable(stored.name, stored.schema, encryptedColumns(stored, rules), ciphers);
  }

  /** Names a row for the listener, without a value that either table of a migration encrypts. */
  String describe(CellTable table, List<ByteBuffer> key) {
    ExpectedTable expected = expected(table);
    return table.describe(key, column -> expected.encryptedLater(column).isPresent())
        + (expected.isOldTable() ? " in the old table" : "");
  }

  /** Refuses to write these columns of a table that disagrees with the policy or the keyring. */
  void requireAgreement(CellTable table, Predicate<CqlIdentifier> written) {
    inspector.requireAgreement(expected(table), written);
  }

  void requireUnmaskedKey(CellTable table) {
    for (Mismatch masked : inspector.maskedKeys(expected(table))) {
      throw new BlindsumException(masked.message());
    }
  }

  ExpectedTable expected(CellTable table) {
    return inspector.catalog().expected(table.name).orElseThrow();
  }

  /** The policy's columns, checked as if this table were the stored one and they were blobs. */
  Map<CqlIdentifier, ProtectedColumn> encryptedColumns(CellTable table, TablePolicy rules) {
    Catalog catalog = inspector.catalog();
    boolean isStored = table.name.table().equals(rules.storedName());
    Map<CqlIdentifier, ProtectedColumn> columns = new LinkedHashMap<>();
    for (CqlIdentifier name : rules.columns().keySet()) {
      columns.put(
          name, catalog.storedColumn(table.name.keyspace(), rules, name, table.schema, isStored));
    }
    return columns;
  }

  /** Opens the checkpoint of a job, which the settings and the ids of the tables identify. */
  ScanCheckpoint checkpoint(Path file, String settings, CellTable... tables) {
    StringBuilder job = new StringBuilder(settings).append(keyring().activeVersion());
    for (CellTable table : tables) {
      job.append(Optional.ofNullable(table.schema.id())).append(table.schema.columns().keySet());
    }
    byte[] digest = keyring().fingerprint("checkpoint", job.toString().getBytes(UTF_8));
    return ScanCheckpoint.open(file, digest, listener);
  }

  @Override
  public void close() {
    keys.close();
  }
}
