package io.blindsum.internal.check;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.SystemKeyspaces;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ColumnListCheck;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Schema;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code blindsum check}: the policy against the keyring, and against the schema, record
 * and cells of each table that it lists. Not thread-safe.
 */
public final class PolicyAudit {
  private final TableInspector inspector;
  private final Policy policy;
  private final boolean writeRecords;
  public final Set<String> mismatches = new LinkedHashSet<>();
  public final List<String> notes = new ArrayList<>();
  public final List<String> tables = new ArrayList<>();

  private PolicyAudit(TableInspector inspector, boolean writeRecords) {
    this.inspector = inspector;
    this.policy = inspector.policy;
    this.writeRecords = writeRecords;
  }

  /**
   * Checks one table, as the application names it, or all.
   *
   * @param writeRecords whether to write the record of each table whose cells agree
   */
  public static PolicyAudit run(
      TableInspector inspector, @Nullable QualifiedName only, boolean writeRecords) {
    if (writeRecords) {
      inspector.engine.keyring().requireFull("vouch for a record");
    }
    inspector.backend.refreshSchema();
    return new PolicyAudit(inspector, writeRecords).run(only);
  }

  private PolicyAudit run(@Nullable QualifiedName only) {
    List<TablePolicy> entries =
        only == null
            ? policy.tables()
            : policy.table(only.keyspace(), only.table()).stream().toList();
    mismatches.addAll(KeyringCheck.mismatches(policy, inspector.engine.keyring(), entries));
    KeyringCheck.formatNote(inspector.engine.keyring()).ifPresent(notes::add);
    for (QualifiedName table : only == null ? listedTables() : List.of(only)) {
      tables.add(table.toString());
      Optional<TablePolicy> rules = policy.table(table.keyspace(), table.table());
      if (rules.isPresent()) {
        checkProtected(table, rules.get());
      } else {
        checkPlain(table);
      }
    }
    return this;
  }

  /** The tables that the policy names, and those on the server that its patterns match. */
  private Collection<QualifiedName> listedTables() {
    Schema schema = inspector.catalog().schema();
    Set<QualifiedName> found = new TreeSet<>(Comparator.comparing(QualifiedName::toString));
    for (CqlIdentifier keyspace : schema.keyspaceNames()) {
      for (CqlIdentifier name : schema.tableNames(keyspace)) {
        if (!SystemKeyspaces.contains(keyspace) && policy.isPlain(keyspace, name)) {
          found.add(new QualifiedName(keyspace, name));
        }
      }
    }
    for (TablePolicy entry : policy.tables()) {
      List<CqlIdentifier> keyspaces =
          entry.keyspace().map(List::of).orElseGet(() -> keyspacesWith(entry, schema));
      if (keyspaces.isEmpty()) {
        notes.add("No keyspace has a table " + entry + ".");
      }
      keyspaces.forEach(keyspace -> found.add(new QualifiedName(keyspace, entry.table())));
    }
    return found;
  }

  private List<CqlIdentifier> keyspacesWith(TablePolicy entry, Schema schema) {
    return schema.keyspaceNames().stream()
        .filter(keyspace -> policy.table(keyspace, entry.table()).equals(Optional.of(entry)))
        .filter(
            keyspace ->
                schema.table(keyspace, entry.table()).isPresent()
                    || entry.tablesInUse().stream()
                        .anyMatch(each -> schema.table(keyspace, each.storedName()).isPresent()))
        .toList();
  }

  private void checkPlain(QualifiedName table) {
    inspector.backend.readIfHidden(table);
    if (attempt(() -> inspector.catalog().table(table.keyspace(), table.table()))) {
      check(table);
    }
  }

  private void checkProtected(QualifiedName table, TablePolicy rules) {
    CqlIdentifier keyspace = table.keyspace();
    attempt(() -> inspector.catalog().table(keyspace, table.table()));
    rules.tablesInUse().forEach(each -> check(new QualifiedName(keyspace, each.storedName())));
  }

  private void check(QualifiedName stored) {
    Catalog catalog = inspector.catalog();
    ExpectedTable table = catalog.expected(stored).orElse(null);
    if (table == null) {
      mismatches.add(
          String.valueOf(Catalog.missing(stored.keyspace(), stored.table()).getMessage()));
      return;
    }
    boolean fits = true;
    TablePolicy rules = table.rules().orElse(null);
    if (rules != null) {
      for (CqlIdentifier column : rules.columns().keySet()) {
        fits &=
            attempt(
                () -> catalog.storedColumn(stored.keyspace(), rules, column, table.schema(), true));
      }
    }
    ColumnListCheck.mismatches(table).forEach(mismatch -> mismatches.add(mismatch.message()));
    inspector.maskedKeys(table).stream()
        .filter(mismatch -> !mismatch.onlyKeyReaders())
        .forEach(mismatch -> mismatches.add(mismatch.message()));
    Keyring keyring = inspector.engine.keyring();
    boolean keyringFits =
        KeyringCheck.mismatches(policy, keyring, table.rules().stream().toList()).isEmpty();
    TableAudit audit = new TableAudit(inspector, table, mismatches::add, notes::add);
    if (writeRecords && fits && keyringFits) {
      audit.record();
    } else {
      audit.report();
    }
  }

  private boolean attempt(Runnable check) {
    try {
      check.run();
      return true;
    } catch (Refusal e) {
      mismatches.add(String.valueOf(e.getMessage()));
      return false;
    }
  }
}
