package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.typesafe.config.ConfigUtil;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.policy.ColumnPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares a table's columns with the two lists of them that a policy can have. Pure. */
public final class ColumnListCheck {

  private ColumnListCheck() {}

  public static List<Mismatch> mismatches(ExpectedTable table) {
    List<Mismatch> found = new ArrayList<>();
    for (CqlIdentifier column : table.schema().columns().keySet()) {
      Optional<ColumnPolicy> later = table.encryptedLater(column);
      if (table.plainColumns().isPresent()
          && !table.isInPolicy(column)
          && later.isEmpty()
          && !table.isListedPlain(column)) {
        found.add(new Mismatch(unlisted(table.label(column), column), column));
      } else if (table.schema().isBlob(column)
          && later.filter(policy -> !policy.dataType().equals(DataTypes.BLOB)).isPresent()) {
        found.add(MismatchAdvice.oldTableIsEncrypted(table, column));
      }
    }
    return found;
  }

  static String unlisted(String label, CqlIdentifier column) {
    return "%s is in neither of the policy's lists of columns. Add `plain-columns += %s` to the table's policy if it is not secret, or else encrypt it"
        .formatted(label, ConfigUtil.quoteString(CqlNames.cql(column)));
  }
}
