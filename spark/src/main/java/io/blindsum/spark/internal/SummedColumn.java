package io.blindsum.spark.internal;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.NumberType;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.Policy;
import java.util.Optional;

/** A column of numbers with summands, as the policy has it. */
record SummedColumn(String name, NumberType type, ColumnSpec spec) {
  static SummedColumn find(Policy policy, String name) {
    String[] parts = name.split("\\.", 3);
    QualifiedName table =
        (parts.length == 3 && CqlNames.isName(parts[2])
                ? QualifiedName.parse(parts[0] + "." + parts[1])
                : Optional.<QualifiedName>empty())
            .orElseThrow(
                () ->
                    new BlindsumException(
                        "A column is named as KEYSPACE.TABLE.COLUMN, as in CQL, not as " + name));
    CqlIdentifier column = CqlNames.parse(parts[2]);
    ColumnPolicy rules =
        policy
            .table(table.keyspace(), table.table())
            .map(entry -> entry.columns().get(column))
            .orElseThrow(() -> failure(name, "the policy does not encrypt such a column"));
    if (!rules.isSummable()) {
      throw failure(name, "its cells have no summand, since it is sealed only or has equality");
    } else if (!CqlTypes.isNumeric(rules.dataType())) {
      throw failure(name, "Spark adds numbers, not vectors");
    }
    return new SummedColumn(
        name, NumberType.of(rules.dataType()), rules.spec(table.keyspace(), table.table(), column));
  }

  /** Names the column as the caller did, where the cause may name its context. */
  BlindsumException failure(BlindsumException cause) {
    String reason = String.valueOf(cause.getMessage());
    return failure(name, reason.replace("Column " + spec.context() + ": ", ""));
  }

  private static BlindsumException failure(String name, String reason) {
    return new BlindsumException("Cannot sum " + name + ": " + reason);
  }
}
