package io.blindsum.internal.plan;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Joins the policy and the schema to say what a table's name stands for. Immutable. */
public record Catalog(Policy policy, Schema schema) {

  /**
   * The policy under which statements on a table or view run; empty if the policy calls it plain.
   * Under dual-write it is the old table's, which may have no encrypted column.
   *
   * @throws Refusal if the policy calls it neither protected nor plain
   */
  Optional<TablePolicy> policyOf(CqlIdentifier keyspace, CqlIdentifier name) {
    Optional<TablePolicy> own =
        policy.table(keyspace, name).map(entry -> entry.tablesInUse().get(0));
    CqlIdentifier base = baseOf(keyspace, name);
    Optional<TablePolicy> found = base.equals(name) ? own : entryFor(keyspace, base);
    if (own.isEmpty() && storedIn(keyspace, name).isPresent()) {
      throw new Refusal(
          "%s is the stored-as table of %s. Use that name in statements"
              .formatted(CqlNames.cql(keyspace, name), storedIn(keyspace, name).get()));
    }
    if (own.isEmpty()
        && found.filter(rules -> rules.isOldTable() && !rules.isDualWrite()).isPresent()) {
      throw new SchemaMismatch(
          "%s is a view of the table that %s was migrated from, and gets no more writes. Create one on the new table"
              .formatted(CqlNames.cql(keyspace, name), found.get()));
    }
    if (own.isPresent() && !base.equals(name)) {
      throw new SchemaMismatch(
          CqlNames.cql(keyspace, name)
              + " is a view, which takes the policy of its table: list that table instead");
    }
    if (found.isEmpty() && !policy.isPlain(keyspace, base)) {
      String table = CqlNames.cql(keyspace, base);
      String quoted = '"' + table.replace("\"", "\\\"") + '"';
      throw new SchemaMismatch(
          "The policy does not list the table %s. Add `plain-tables += %s` if nothing in it is secret, or else `tables.%s { COLUMN { type = TYPE } }`"
              .formatted(table, quoted, quoted));
    }
    return found;
  }

  /**
   * A table or view with encrypted columns; empty if it is plain.
   *
   * @throws Refusal if the policy does not list it, or does not fit its schema
   */
  public Optional<ProtectedTable> table(CqlIdentifier keyspace, CqlIdentifier name) {
    return policyOf(keyspace, name)
        .filter(rules -> !rules.columns().isEmpty())
        .map(rules -> check(keyspace, name, rules));
  }

  /** The same for a SELECT, which goes to the new table of a migration under {@code read-new}. */
  Optional<ProtectedTable> tableToRead(CqlIdentifier keyspace, CqlIdentifier name) {
    return policy
        .table(keyspace, name)
        .filter(TablePolicy::readsNew)
        .map(entry -> check(keyspace, name, entry))
        .or(() -> table(keyspace, name));
  }

  /**
   * The two tables that a write to this name goes to, if it is under dual-write.
   *
   * @throws Refusal if the policy does not fit the schema of either
   */
  Optional<DualWrite> dualWrite(CqlIdentifier keyspace, CqlIdentifier name) {
    return policy
        .table(keyspace, name)
        .filter(TablePolicy::isDualWrite)
        .map(
            entry ->
                new DualWrite(
                    check(keyspace, name, entry.migrateFrom().orElseThrow()),
                    check(keyspace, name, entry)));
  }

  /** Whether this table holds cells, or is a view of one that does. */
  public boolean isProtected(CqlIdentifier keyspace, CqlIdentifier name) {
    return entryFor(keyspace, baseOf(keyspace, name))
        .filter(rules -> !rules.isDualWrite() || rules.readsNew() || !rules.columns().isEmpty())
        .isPresent();
  }

  /**
   * How the policy says that the server's table of this name is stored, be it the old table of a
   * migration. A table that only has a protected one's name gets that one's entry.
   */
  public Optional<TablePolicy> entryFor(CqlIdentifier keyspace, CqlIdentifier name) {
    return storedIn(keyspace, name).or(() -> policy.table(keyspace, name));
  }

  private Optional<TablePolicy> storedIn(CqlIdentifier keyspace, CqlIdentifier name) {
    return policy.tables().stream()
        .filter(entry -> policy.table(keyspace, entry.table()).equals(Optional.of(entry)))
        .flatMap(entry -> entry.describedTables().stream())
        .filter(rules -> rules.storedName().equals(name))
        .findFirst();
  }

  private CqlIdentifier baseOf(CqlIdentifier keyspace, CqlIdentifier name) {
    return schema.table(keyspace, name).map(Schema.Table::base).orElse(name);
  }

  /** Whether a name that the schema lacks might be a new view of a protected table. */
  boolean mightBeProtectedView(CqlIdentifier keyspace, CqlIdentifier name) {
    return schema.table(keyspace, name).isEmpty()
        && policy.tables().stream()
            .anyMatch(table -> policy.table(keyspace, table.table()).isPresent());
  }

  /** Whether some keyspace has a protected table of this name. */
  boolean protectsSomewhere(CqlIdentifier name) {
    return policy.tables().stream().anyMatch(table -> table.table().equals(name));
  }

  public static SchemaMismatch missing(CqlIdentifier keyspace, CqlIdentifier name) {
    return new SchemaMismatch(
        "table "
            + CqlNames.cql(keyspace, name)
            + " does not exist, or the driver's setting refreshed-keyspaces hides it");
  }

  private ProtectedTable check(CqlIdentifier keyspace, CqlIdentifier name, TablePolicy rules) {
    boolean view = !rules.table().equals(name);
    CqlIdentifier storedName = view ? name : rules.storedName();
    Schema.Table table =
        schema.table(keyspace, storedName).orElseThrow(() -> missing(keyspace, storedName));
    Schema.Table base =
        schema.table(keyspace, table.base()).orElseThrow(() -> missing(keyspace, table.base()));
    Map<CqlIdentifier, ProtectedColumn> encrypted = new LinkedHashMap<>();
    for (CqlIdentifier column : rules.columns().keySet()) {
      if (!view || table.columns().containsKey(column)) {
        encrypted.put(column, storedColumn(keyspace, rules, column, table, true).in(table, base));
      }
    }
    return new ProtectedTable(
        keyspace, storedName, name, table, Collections.unmodifiableMap(encrypted));
  }

  /**
   * One of the policy's columns in a table.
   *
   * @param hasCells false to try the column on a table that is yet to be migrated, where it need be
   *     no blob
   * @throws SchemaMismatch if the table does not fit the column's policy
   */
  public ProtectedColumn storedColumn(
      CqlIdentifier keyspace,
      TablePolicy rules,
      CqlIdentifier name,
      Schema.Table table,
      boolean hasCells) {
    ProtectedColumn column = column(keyspace, rules, name);
    DataType stored = table.columns().get(name);
    if (stored == null) {
      throw new SchemaMismatch(
          "The policy encrypts %s, but the table has no such column. Correct the name in the policy, or add the column with ALTER TABLE"
              .formatted(column.label()));
    } else if (hasCells && !stored.equals(DataTypes.BLOB)) {
      throw new SchemaMismatch(
          "The policy encrypts %s, but the server stores it as %s, not as a blob. %s"
              .formatted(
                  column.label(),
                  stored.asCql(true, true),
                  rules.isOldTable()
                      ? "Take it out of `migrate-from` only if you know that it was never encrypted"
                      : "Move the rows to an encrypted table with `blindsum migrate`"));
    }
    checkKey(column, table.partitionKey(), table.clusteringKey());
    return column.in(table, table);
  }

  /**
   * What the policy expects of a table, by its name on the server, or of the table under a view.
   * Unlike {@link #table}, this leaves out the columns that do not fit, and refuses nothing.
   */
  public Optional<ExpectedTable> expected(QualifiedName stored) {
    CqlIdentifier keyspace = stored.keyspace();
    CqlIdentifier base = baseOf(keyspace, stored.table());
    Optional<TablePolicy> rules = entryFor(keyspace, base);
    CqlIdentifier applicationName = rules.map(TablePolicy::table).orElse(base);
    return (rules.isPresent() ? schema.table(keyspace, base) : schema.plainTable(keyspace, base))
        .map(
            table ->
                new ExpectedTable(
                    new QualifiedName(keyspace, base),
                    new QualifiedName(keyspace, applicationName),
                    table,
                    rules,
                    rules
                        .filter(TablePolicy::isOldTable)
                        .flatMap(old -> policy.table(keyspace, old.table())),
                    rules
                        .filter(entry -> entry.storedName().equals(base))
                        .map(entry -> fittingColumns(keyspace, entry, table))
                        .orElse(Map.of()),
                    rules
                        .flatMap(TablePolicy::plainColumns)
                        .or(() -> policy.plainColumns(keyspace, applicationName))));
  }

  private Map<CqlIdentifier, ProtectedColumn> fittingColumns(
      CqlIdentifier keyspace, TablePolicy rules, Schema.Table table) {
    Map<CqlIdentifier, ProtectedColumn> fitting = new LinkedHashMap<>();
    for (Map.Entry<CqlIdentifier, ColumnPolicy> entry : rules.columns().entrySet()) {
      CqlIdentifier name = entry.getKey();
      boolean typesExist =
          CqlTypes.userTypes(entry.getValue().dataType()).stream()
              .allMatch(type -> schema.type(keyspace, type.getName()).isPresent());
      if (table.isBlob(name) && typesExist) {
        fitting.put(name, column(keyspace, rules, name).in(table, table));
      }
    }
    return Collections.unmodifiableMap(fitting);
  }

  /**
   * A new table's record, with the versions that other tables have retired. The client that creates
   * a table may have a keyring from before that.
   */
  public TableRecord inheritRetired(TableRecord record) {
    List<TableRecord> others =
        schema.keyspaceNames().stream()
            .flatMap(
                keyspace ->
                    schema.tableNames(keyspace).stream()
                        .flatMap(name -> schema.table(keyspace, name).stream()))
            .flatMap(table -> table.comment().recordOf(record.keyringId()).stream())
            .toList();
    return others.stream().reduce(record, TableRecord::withMarksOf);
  }

  ProtectedColumn column(CqlIdentifier keyspace, TablePolicy entry, CqlIdentifier name) {
    CqlIdentifier table = entry.table();
    ColumnPolicy rules = requireNonNull(entry.columns().get(name));
    String label = ProtectedColumn.label(CqlNames.cql(keyspace, table), name, entry.isOldTable());
    DataType type;
    try {
      type = CqlTypes.resolve(rules.dataType(), userType -> schema.type(keyspace, userType));
    } catch (InvalidValueException e) {
      throw (SchemaMismatch) new SchemaMismatch(label + ": " + e.getMessage()).initCause(e);
    }
    return new ProtectedColumn(
        label, name, type, rules, rules.spec(keyspace, table, name), false, List.of());
  }

  /** Checks that a column's policy allows its place in a primary key. */
  static void checkKey(
      ProtectedColumn column, List<CqlIdentifier> partition, List<CqlIdentifier> clustering) {
    boolean clusters = clustering.contains(column.name());
    if ((clusters || partition.contains(column.name())) && !column.policy().equality()) {
      throw new SchemaMismatch(
          column.label()
              + " is encrypted at random, so it cannot be part of a primary key. Set"
              + " `equality = true`, which shows the server which rows have equal values");
    }
    if (clusters && !column.policy().unordered()) {
      throw new SchemaMismatch(
          column.label()
              + " is encrypted, so as a clustering key it scrambles the order of rows. Set"
              + " `unordered = true` to accept that");
    }
  }
}
