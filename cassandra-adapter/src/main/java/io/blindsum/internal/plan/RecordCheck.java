package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.cql.CqlNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Compares a table's record with what a client expects of the table. Pure. */
public final class RecordCheck {

  private RecordCheck() {}

  /**
   * Where the record disagrees with the policy or the keyring's id. Each ends with the command that
   * would replace the record.
   */
  public static List<Mismatch> mismatches(ExpectedTable table, String keyringId) {
    List<Mismatch> found = new ArrayList<>();
    table
        .schema()
        .comment()
        .fault()
        .ifPresent(fault -> found.add(new Mismatch("The record of " + table.name() + " " + fault)));
    table.record().ifPresent(record -> compare(table, record, keyringId, found));
    return found.stream()
        .map(mismatch -> new Mismatch(mismatch.message() + orReplace(table), mismatch.onlyColumn()))
        .toList();
  }

  static String orReplace(ExpectedTable table) {
    return ". If the record is wrong, run " + MismatchAdvice.recordCommand(table);
  }

  static String otherKeyring(String columns, String recorded, String own) {
    return columns + ": the table's record has " + MismatchAdvice.keyring(recorded, own);
  }

  private static void compare(
      ExpectedTable table, TableRecord record, String keyringId, List<Mismatch> found) {
    if (!table.encrypted().isEmpty() && !record.keyringId().equals(keyringId)) {
      String columns = table.encrypted().keySet().stream().map(table::label).collect(joining(", "));
      found.add(new Mismatch(otherKeyring(columns, record.keyringId(), keyringId)));
    }
    for (CqlIdentifier name : table.schema().columns().keySet()) {
      ColumnRecord stored = record.columns().get(name);
      ProtectedColumn column = table.encrypted().get(name);
      if (stored != null && column != null) {
        for (String difference : differences(table, column, stored)) {
          found.add(new Mismatch(table.label(name) + ": the table's record has " + difference));
        }
      } else if (stored != null && table.isClearBlob(name)) {
        found.add(leftOut(table, name, stored));
      }
    }
  }

  private static Mismatch leftOut(ExpectedTable table, CqlIdentifier name, ColumnRecord stored) {
    if (table.isOldTable()) {
      return MismatchAdvice.oldTableIsEncrypted(table, name);
    }
    return new Mismatch(
        "%s: the table's record has it encrypted, with the type %s, but this client's policy has it plain. %s"
            .formatted(
                table.label(name), stored.type(), MismatchAdvice.addColumn(table, name, stored)),
        name);
  }

  private static List<String> differences(
      ExpectedTable table, ProtectedColumn column, ColumnRecord stored) {
    ColumnRecord own = column.record();
    List<String> found = new ArrayList<>();
    if (!stored.type().equals(own.type())) {
      found.add(MismatchAdvice.type(stored.type(), own.type()));
    }
    if (!stored.context().equals(own.context())) {
      found.add(MismatchAdvice.context(table, column, stored.context()));
    }
    if (stored.equalityVersion() != own.equalityVersion()) {
      found.add(MismatchAdvice.equality(stored.equalityVersion(), own.equalityVersion()));
    }
    movedFields(column, stored).ifPresent(found::add);
    return found;
  }

  /** Describes a user type under which the column's stored values would change their meaning. */
  public static Optional<String> movedFields(ProtectedColumn column, ColumnRecord stored) {
    for (Map.Entry<CqlIdentifier, TypeRecord> type : column.record().userTypes().entrySet()) {
      TypeRecord recorded = stored.userTypes().get(type.getKey());
      if (recorded != null && !recorded.isKeptBy(type.getValue())) {
        return Optional.of(
            "the user type %s with the fields %s, but the keyspace now has %s. Drop the type with a plain session, and run `CREATE TYPE %1$s %2$s`"
                .formatted(CqlNames.cql(type.getKey()), recorded, type.getValue()));
      }
    }
    return Optional.empty();
  }

  /** A refusal for each of these columns that would be written with a retired version. */
  public static List<RetiredVersion> retiredVersions(
      ExpectedTable table, Predicate<CqlIdentifier> written, Keyring keyring) {
    return table.encrypted().values().stream()
        .filter(column -> written.test(column.name()))
        .flatMap(column -> retired(table, column, keyring).stream())
        .toList();
  }

  /**
   * Checks that none of these columns would be written with a retired version.
   *
   * @throws RetiredVersion for the first that would
   */
  public static void requireNotRetired(
      ExpectedTable table, Predicate<CqlIdentifier> written, Keyring keyring) {
    List<RetiredVersion> retired = retiredVersions(table, written, keyring);
    if (!retired.isEmpty()) {
      throw retired.get(0);
    }
  }

  /** The key version that a column is written with, if the table's record has it retired. */
  public static Optional<RetiredVersion> retired(
      ExpectedTable table, ProtectedColumn column, Keyring keyring) {
    boolean equality = column.policy().equality();
    int version = equality ? column.policy().keyVersion() : keyring.activeVersion();
    String fix =
        equality
            ? "Copy the rows to a table with a newer `key-version`, with `blindsum migrate`"
            : keyring.isWriter()
                ? "Give it a new keyring from `blindsum keys export-writer`"
                : "Give it the current keyring file. If it has that, run `blindsum keys rotate` and `blindsum keys activate`";
    return table
        .schema()
        .comment()
        .recordOf(keyring.id())
        .filter(record -> !keyring.isReader() && record.forbids(version, equality))
        .map(
            record ->
                new RetiredVersion(
                    version,
                    "%s: the table's record has key version %d retired, but this client writes with it. %s"
                        .formatted(table.label(column.name()), version, fix)));
  }
}
