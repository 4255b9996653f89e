package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.CqlTypes;
import java.util.List;

/** Checks the keys {@code stored-as}, {@code migration} and {@code migrate-from}. */
final class MigrationRules {

  private MigrationRules() {}

  /** Throws a {@link BlindsumException} that names the first key that is wrong. */
  static void check(List<TablePolicy> entries) {
    for (TablePolicy entry : entries) {
      String key = PolicyKeys.tableKey(entry.toString());
      entry.migrateFrom().ifPresent(old -> checkMigration(key, old, entry));
      for (TablePolicy table : entry.describedTables()) {
        String own = key + (table.isOldTable() ? ".migrate-from" : "") + ".stored-as";
        table.storedAs().ifPresent(name -> requireFree(own, name, entry, entries));
      }
    }
  }

  private static void checkMigration(String key, TablePolicy old, TablePolicy entry) {
    if (entry.storedAs().isEmpty()) {
      throw new BlindsumException(
          key
              + (entry.isDualWrite() ? ".migration" : ".migrate-from")
              + " needs stored-as, the second table to write");
    } else if (entry.storedAs().equals(old.storedAs())) {
      throw new BlindsumException(
          key + ".stored-as names the table of migrate-from. Give the new table another name");
    }
    old.columns().forEach((name, before) -> checkColumn(key, name, before, entry));
  }

  private static void checkColumn(
      String key, CqlIdentifier name, ColumnPolicy before, TablePolicy entry) {
    ColumnPolicy after = entry.columns().get(name);
    if (after == null) {
      throw new BlindsumException(
          "%s: migrate-from encrypts %s, but the new table would get it in the clear. Add the column, as `%s`, beside migrate-from too"
              .formatted(key, name.asCql(true), before));
    } else if (!CqlTypes.canonicalName(before.dataType())
        .equals(CqlTypes.canonicalName(after.dataType()))) {
      throw new BlindsumException(
          "%s: %s has the type %s in migrate-from, but %s beside it. A migration keeps each column's type"
              .formatted(key, name.asCql(true), before.type(), after.type()));
    }
  }

  /** An entry for a keyspace replaces one for {@code *}, so those two may share names. */
  private static void requireFree(
      String key, CqlIdentifier name, TablePolicy entry, List<TablePolicy> entries) {
    for (TablePolicy other : entries) {
      boolean sameKeyspace =
          entry.keyspace().isEmpty()
              || other.keyspace().isEmpty()
              || entry.keyspace().equals(other.keyspace());
      boolean storesThere =
          !entry.table().equals(other.table())
              && other.describedTables().stream().anyMatch(each -> each.storedName().equals(name));
      if (sameKeyspace && (name.equals(other.table()) || storesThere)) {
        throw new BlindsumException(key + ": " + name.asCql(true) + " already belongs to " + other);
      }
    }
  }
}
