package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.typesafe.config.ConfigUtil;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.policy.TablePolicy;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways out that messages about a mismatch give: lines of a policy, and commands. */
public final class MismatchAdvice {
  private static final Pattern USUAL_CONTEXT =
      Pattern.compile("(\\w+)\\.(\\w+)\\.(.*)", Pattern.DOTALL);

  private MismatchAdvice() {}

  public static String recordCommand(ExpectedTable table) {
    return "`blindsum check --table " + table.applicationName() + " --record`";
  }

  /** Both sides of a mismatch of keyrings, and how to take the table's. */
  public static String keyring(String stored, String own) {
    return "keyring %s, but this client has keyring %s. Point `keyring` at the file of %1$s"
        .formatted(stored, own);
  }

  /** Both sides of a mismatch of types, and how to take the table's. */
  public static String type(String stored, String own) {
    return "the type %s, but this client's policy has %s. Set `type = %s` for the column"
        .formatted(stored, own, word(stored));
  }

  /** Both sides of a mismatch of contexts, and how to take the table's. */
  public static String context(ExpectedTable table, ProtectedColumn column, String stored) {
    return "the context %s, but this client's policy has %s. %s"
        .formatted(stored, column.spec().context(), setContext(table, column.name(), stored));
  }

  private static String setContext(ExpectedTable table, CqlIdentifier column, String context) {
    Matcher parts = USUAL_CONTEXT.matcher(context);
    if (!parts.matches() || !parts.group(3).equals(column.asInternal())) {
      return "Set `context = " + word(context) + "` for the column";
    }
    QualifiedName former =
        new QualifiedName(
            CqlIdentifier.fromInternal(parts.group(1)), CqlIdentifier.fromInternal(parts.group(2)));
    return former.equals(table.applicationName())
        ? "Remove `context` and `context-table` from the table's policy"
        : "Add `context-table = %s` to the table's policy, in place of any other context"
            .formatted(ConfigUtil.quoteString(former.toString()));
  }

  /** Both sides of a mismatch of equality, and how to take the table's. 0 stands for none. */
  public static String equality(int stored, int policy) {
    String fix =
        stored == 0
            ? "Remove `equality` from the column"
            : "Set `equality = true, key-version = " + stored + "` for the column";
    return "%s, but this client's policy has %s. %s, or copy the rows to a new table with `blindsum migrate`"
        .formatted(describeEquality(stored), describeEquality(policy), fix);
  }

  private static String describeEquality(int version) {
    return version == 0 ? "no equality" : "equality on key version " + version;
  }

  /** How to encrypt a column that the policy leaves out, given its record if there is one. */
  public static String addColumn(
      ExpectedTable table, CqlIdentifier column, @Nullable ColumnRecord stored) {
    String entry =
        table.rules().map(TablePolicy::toString).orElse(table.applicationName().toString());
    return "Add `%s` under `tables.%s`%s"
        .formatted(
            columnLine(column, stored),
            ConfigUtil.quoteString(entry),
            table.rules().isEmpty() ? ", and take the table out of `plain-tables`" : "");
  }

  private static String columnLine(CqlIdentifier column, @Nullable ColumnRecord stored) {
    StringBuilder keys = new StringBuilder(stored == null ? "TYPE" : word(stored.type()));
    if (stored != null && stored.equalityVersion() != 0) {
      keys.append(", equality = true, key-version = ").append(stored.equalityVersion());
    } else if (stored != null && Set.of("decimal", "float", "double").contains(stored.type())) {
      keys.append(", scale = DIGITS");
    }
    return "%s { type = %s }".formatted(word(CqlNames.cql(column)), keys);
  }

  /** The mismatch of an old table's column that has cells, although the policy has it plain. */
  public static Mismatch oldTableIsEncrypted(ExpectedTable table, CqlIdentifier column) {
    Map<CqlIdentifier, ColumnRecord> recorded =
        table.record().map(TableRecord::columns).orElse(Map.of());
    StringJoiner lines = new StringJoiner(", ");
    if (!table.name().equals(table.applicationName())) {
      lines.add("stored-as = " + word(CqlNames.cql(table.name().table())));
    }
    for (CqlIdentifier each : table.schema().columns().keySet()) {
      if (each.equals(column) || (table.isClearBlob(each) && recorded.containsKey(each))) {
        lines.add(oldColumnLine(table, each, recorded.get(each)));
      }
    }
    return new Mismatch(
        "%s is encrypted already, but this client's policy has it plain there, and would handle it in the clear. Add `migrate-from { %s }` under `tables.%s`, with each column as the old policy had it"
            .formatted(
                table.label(column),
                lines,
                ConfigUtil.quoteString(table.migratesTo().orElseThrow().toString())));
  }

  /** The new table's settings are the best guess of the old one's, unless its record differs. */
  private static String oldColumnLine(
      ExpectedTable table, CqlIdentifier column, @Nullable ColumnRecord stored) {
    return table
        .encryptedLater(column)
        .filter(
            later ->
                stored == null
                    || stored.equalityVersion() == (later.equality() ? later.keyVersion() : 0))
        .map(later -> word(CqlNames.cql(column)) + " " + later)
        .orElseGet(() -> columnLine(column, stored));
  }

  private static String word(String text) {
    return text.matches("\\w+") ? text : ConfigUtil.quoteString(text);
  }

  /** Why a column of a table's key may have no mask. */
  public static String maskedKey(String table, CqlIdentifier column) {
    return "%s.%s: cells are bound to their row's key, which a mask would hide or replace. Drop the mask"
        .formatted(table, CqlNames.cql(column));
  }
}
