package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.LinkedHashMap;
import java.util.Map;

/** Which stored tables the application sees with its own types, and under which names. */
public final class ShownTables {
  private ShownTables() {}

  /**
   * The rules of a keyspace's protected tables, by the name of the table that reads go to. The
   * application knows each as {@link TablePolicy#table}, which hides any other table of that name.
   */
  public static Map<CqlIdentifier, TablePolicy> byStoredName(
      Policy policy, CqlIdentifier keyspace) {
    Map<CqlIdentifier, TablePolicy> shown = new LinkedHashMap<>();
    for (TablePolicy candidate : policy.tables()) {
      policy
          .table(keyspace, candidate.table())
          .map(entry -> entry.tablesInUse().get(0))
          .filter(rules -> !rules.columns().isEmpty())
          .ifPresent(rules -> shown.put(rules.storedName(), rules));
    }
    return shown;
  }
}
