package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.typesafe.config.ConfigUtil;
import io.blindsum.internal.cql.CqlNames;
import java.util.ArrayList;
import java.util.List;

/** Compares a table's columns with the two lists of them that a policy can have. Pure. */
public final class ColumnListCheck {

  private ColumnListCheck() {}

  public static List<Mismatch> mismatches(ExpectedTable table) {
    List<Mismatch> found = new ArrayList<>();
    for (CqlIdentifier column : table.schema().columns().keySet()) {
      if (table.plainColumns().isPresent()
          && !table.isInPolicy(column)
          && !table.isListedPlain(column)) {
        found.add(new Mismatch(unlisted(table.label(column), column), column));
      } else if (table.isDualWritten()
          && table.schema().isBlob(column)
          && !mayBeBlob(table, column)) {
        found.add(MismatchAdvice.oldTableIsEncrypted(table, column));
      }
    }
    return found;
  }

  static String unlisted(String label, CqlIdentifier column) {
    return "%s is in neither of the policy's lists of columns. Add `plain-columns += %s` to the table's policy if it is not secret, or else encrypt it"
        .formatted(label, ConfigUtil.quoteString(CqlNames.cql(column)));
  }

  private static boolean mayBeBlob(ExpectedTable table, CqlIdentifier column) {
    return table
        .rules()
        .map(rules -> rules.columns().get(column))
        .map(policy -> policy.dataType().equals(DataTypes.BLOB))
        .orElse(true);
  }
}
