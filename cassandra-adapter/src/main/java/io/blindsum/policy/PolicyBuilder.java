package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.SystemKeyspaces;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Policy} in code. Names are written as in CQL: {@code Salary} means {@code
 * salary}, and {@code "Salary"} keeps its case. Not thread-safe.
 *
 * <pre>{@code
 * Policy.builder()
 *     .withColumn("shop.orders", "quantity", "int")
 *     .withColumn("shop.orders", "total", ColumnPolicy.builder("decimal").withScale(2).build())
 *     .withPlainTables("shop.products")
 *     .build();
 * }</pre>
 */
public final class PolicyBuilder {
  private static final class TableEntry {
    final TablePattern name;
    final Map<CqlIdentifier, ColumnPolicy> columns = new LinkedHashMap<>();
    @Nullable Set<CqlIdentifier> plainColumns;
    @Nullable TablePattern contextTable;
    @Nullable CqlIdentifier storedAs;
    MigrationStage stage = MigrationStage.NONE;
    @Nullable TablePolicy before;

    TableEntry(TablePattern name) {
      this.name = name;
    }
  }

  private final Map<String, TableEntry> tables = new LinkedHashMap<>();
  private final List<TablePattern> plainTables = new ArrayList<>();
  private Aggregation aggregation = Aggregation.CLIENT;
  private @Nullable String keyWrapper;
  private @Nullable Path config;
  private @Nullable Path keyring;
  private @Nullable String keyringId;
  private @Nullable Path passphraseFile;

  PolicyBuilder() {}

  /** Encrypts a column of {@code keyspace.table} with the defaults for its CQL type. */
  public PolicyBuilder withColumn(String table, String column, String type) {
    return withColumn(
        table,
        column,
        PolicyKeys.at(PolicyKeys.columnKey(table, column), ColumnPolicy.builder(type)::build));
  }

  /** Encrypts a column of {@code keyspace.table}. The keyspace may be {@code *}. */
  public PolicyBuilder withColumn(String table, String column, ColumnPolicy policy) {
    String key = PolicyKeys.columnKey(table, column);
    CqlIdentifier name = PolicyKeys.at(key, () -> PolicyKeys.identifier(column));
    if (table(table).columns.putIfAbsent(name, policy) != null) {
      throw new BlindsumException(key + ": the column " + name.asCql(true) + " is given twice");
    }
    return this;
  }

  /**
   * Lists columns of a table that are not encrypted. A column that is then neither listed nor
   * encrypted is refused. A table with only such a list is plain.
   */
  public PolicyBuilder withPlainColumns(String table, String... columns) {
    TableEntry entry = table(table);
    Set<CqlIdentifier> plain = Objects.requireNonNullElseGet(entry.plainColumns, HashSet::new);
    for (String column : columns) {
      plain.add(
          PolicyKeys.at(
              PolicyKeys.tableKey(table) + ".plain-columns", () -> PolicyKeys.identifier(column)));
    }
    entry.plainColumns = plain;
    return this;
  }

  /** Gives the {@code keyspace.table} under which a restored table's cells were first written. */
  public PolicyBuilder withContextTable(String table, String formerName) {
    String key = PolicyKeys.tableKey(table) + ".context-table";
    TablePattern former = PolicyKeys.at(key, () -> TablePattern.parse(formerName));
    if (!former.isExact()) {
      throw new BlindsumException(key + " must name one table, with no *");
    }
    table(table).contextTable = former;
    return this;
  }

  /** Names the table, in the same keyspace, that holds the cells of {@code table}. */
  public PolicyBuilder withStoredAs(String table, String storedAs) {
    table(table).storedAs =
        PolicyKeys.at(
            PolicyKeys.tableKey(table) + ".stored-as",
            () -> {
              if (!storedAs.matches("\\w+|\"\\w+\"")) {
                throw new BlindsumException("must be a table's name, without a keyspace");
              }
              return PolicyKeys.identifier(storedAs);
            });
    return this;
  }

  /** Sets {@code migration = dual-write} on a table that is stored under another name. */
  public PolicyBuilder withDualWrite(String table) {
    table(table).stage = MigrationStage.DUAL_WRITE;
    return this;
  }

  /** Sets {@code migration = read-new}, which is dual-write with reads from the new table. */
  public PolicyBuilder withReadNew(String table) {
    table(table).stage = MigrationStage.READ_NEW;
    return this;
  }

  /**
   * Sets {@code migrate-from}: the old table is stored as the table's entry in {@code before} says.
   * Nothing else is taken from that policy.
   */
  public PolicyBuilder withMigrateFrom(String table, Policy before) {
    TableEntry entry = table(table);
    String key = PolicyKeys.tableKey(table) + ".migrate-from";
    TablePolicy old = before.entry(entry.name.keyspace(), entry.name.table()).orElse(null);
    if (old == null) {
      throw new BlindsumException(
          key
              + ": the earlier policy has no entry for the table. Leave it out if the old table is plain");
    } else if (old.isDualWrite()) {
      throw new BlindsumException(
          key + ": the earlier policy is still migrating the table. Cut over first");
    }
    entry.before = old;
    return this;
  }

  /** Lets tables pass unencrypted. In a pattern, {@code *} stands for any text. */
  public PolicyBuilder withPlainTables(String... patterns) {
    for (String pattern : patterns) {
      plainTables.add(PolicyKeys.at("blindsum.plain-tables", () -> TablePattern.parse(pattern)));
    }
    return this;
  }

  /** Sets where aggregates run. The default is {@link Aggregation#CLIENT}. */
  public PolicyBuilder withAggregation(Aggregation aggregation) {
    this.aggregation = aggregation;
    return this;
  }

  /** Sets the file that {@link Policy#openKeyring()} reads. */
  public PolicyBuilder withKeyringFile(Path file) {
    this.keyring = file;
    return this;
  }

  /** Makes any other keyring an error at start-up. */
  public PolicyBuilder withKeyringId(String id) {
    if (!id.matches("[0-9a-fA-F]{8}")) {
      throw new BlindsumException("blindsum.keyring-id must be 8 hexadecimal digits, in quotes");
    }
    this.keyringId = id.toLowerCase(Locale.ROOT);
    return this;
  }

  /** Sets the file that holds the passphrase when {@code BLINDSUM_PASSPHRASE} is not set. */
  public PolicyBuilder withPassphraseFile(Path file) {
    this.passphraseFile = file;
    return this;
  }

  /**
   * Seals the keyring with a key service, such as {@code vault:transit/payroll}, in place of a
   * passphrase.
   */
  public PolicyBuilder withKeyWrapper(String uri) {
    this.keyWrapper = uri;
    return this;
  }

  /** Sets the file that the policy is read from. */
  PolicyBuilder withConfig(@Nullable Path file) {
    this.config = file;
    return this;
  }

  /**
   * Checks the tables against each other.
   *
   * @throws BlindsumException naming the key that is wrong
   */
  public Policy build() {
    List<TablePolicy> built = new ArrayList<>();
    for (TableEntry table : tables.values()) {
      check(table);
      built.add(
          new TablePolicy(
              table.name,
              columnsOf(table),
              table.plainColumns,
              table.storedAs,
              table.stage,
              table.before));
    }
    MigrationRules.check(built);
    Policy policy =
        new Policy(
            built,
            plainTables,
            aggregation,
            new KeySource(keyring, keyringId, passphraseFile, keyWrapper, config));
    for (TablePattern plain : plainTables) {
      if (plain.isExact() && policy.holdsCells(plain.keyspace(), plain.table())) {
        throw new BlindsumException(
            "blindsum.plain-tables lists " + plain + ", which blindsum.tables encrypts");
      }
    }
    for (TableEntry table : tables.values()) {
      if (table.columns.isEmpty() && policy.holdsCells(table.name.keyspace(), table.name.table())) {
        throw new BlindsumException(
            PolicyKeys.tableKey(table.name.toString())
                + " has no encrypted column, but another entry encrypts the table");
      }
    }
    return policy;
  }

  private static Map<CqlIdentifier, ColumnPolicy> columnsOf(TableEntry table) {
    Map<CqlIdentifier, ColumnPolicy> columns = new LinkedHashMap<>(table.columns);
    TablePattern former = table.contextTable;
    if (former != null) {
      columns.replaceAll(
          (name, column) ->
              column.withDefaultContext(
                  ColumnPolicy.usualContext(former.keyspace(), former.table(), name)));
    }
    return columns;
  }

  /** Registers a table, and returns the name that all its spellings share. */
  String declare(String table) {
    return table(table).name.toString();
  }

  private TableEntry table(String text) {
    TablePattern name =
        PolicyKeys.at(PolicyKeys.tableKey(text), () -> TablePattern.parseProtected(text));
    return tables.computeIfAbsent(name.toString(), key -> new TableEntry(name));
  }

  private void check(TableEntry table) {
    String key = PolicyKeys.tableKey(table.name.toString());
    if (SystemKeyspaces.contains(table.name.keyspace())) {
      throw new BlindsumException(key + ": a system keyspace cannot be encrypted");
    }
    if (table.columns.isEmpty()
        && (table.plainColumns == null || table.storedAs != null || table.contextTable != null)) {
      throw new BlindsumException(key + " has no column; a plain table goes in plain-tables");
    }
    for (CqlIdentifier column : table.columns.keySet()) {
      if (table.plainColumns != null && table.plainColumns.contains(column)) {
        throw new BlindsumException(
            key + ".plain-columns lists " + column.asCql(true) + ", which is encrypted");
      }
    }
  }
}
