package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.check.RecordWriter;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.DriverBackend;
import io.blindsum.policy.Policy;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Holds a load to the record and the cells of its table, before a row is written. */
public final class TableAgreement {

  private TableAgreement() {}

  /** Checks a load into a plain table, which goes through no encrypted session. */
  public static void requirePlain(TablePlan plan, CqlSession plain, Policy policy) {
    Set<CqlIdentifier> written = new HashSet<>();
    plan.columns().forEach(column -> written.add(CqlIdentifier.fromInternal(column.name())));
    TableInspector.requirePlain(
        new DriverBackend(plain), policy, storedName(plan), written::contains);
  }

  /** Writes what an encrypted table's record lacks, as far as its cells confirm the policy. */
  public static void completeRecord(
      TablePlan plan, CqlSession plain, Policy policy, Keyring keyring, Consumer<String> notes) {
    try (CellEngine engine = CellEngine.create(keyring)) {
      new RecordWriter(new TableInspector(new DriverBackend(plain), policy, engine))
          .completeIfAllowed(storedName(plan), notes);
    }
  }

  private static QualifiedName storedName(TablePlan plan) {
    return new QualifiedName(plan.options().keyspace(), plan.target().storedAs());
  }
}
