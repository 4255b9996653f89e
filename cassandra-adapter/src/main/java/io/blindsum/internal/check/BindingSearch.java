package io.blindsum.internal.check;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ColumnRecord;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.MismatchAdvice;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.TablePolicy;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the type or the context under which a cell opens, so that a refusal can give the line that
 * mends the policy. A cell names neither, so the likely ones are tried.
 */
record BindingSearch(
    ExpectedTable table, ProtectedColumn column, Catalog catalog, Keyring keyring) {

  /** Both sides of the mismatch and the way out, or empty if the cell opens under no guess. */
  Optional<String> explain(CellSample.Sampled cell) {
    String type = column.spec().cqlType();
    String context = column.spec().context();
    try (CellEngine engine = CellEngine.create(keyring)) {
      for (String other : types()) {
        if (!other.equals(type) && opens(engine, context, other, cell)) {
          return Optional.of("the table's cells have " + MismatchAdvice.type(other, type));
        }
      }
      for (String other : contexts()) {
        if (!other.equals(context) && opens(engine, other, type, cell)) {
          return Optional.of(
              "the table's cells have " + MismatchAdvice.context(table, column, other));
        }
      }
    }
    return Optional.empty();
  }

  private Set<String> types() {
    Set<String> types = new HashSet<>(CqlTypes.nativeNames());
    recordIn(table.schema()).ifPresent(stored -> types.add(stored.type()));
    return types;
  }

  /** The contexts that a column of this name has in the tables that the client knows. */
  private Set<String> contexts() {
    Set<String> contexts = new HashSet<>();
    Schema schema = catalog.schema();
    for (CqlIdentifier keyspace : schema.keyspaceNames()) {
      for (CqlIdentifier name : schema.tableNames(keyspace)) {
        Schema.Table other = schema.table(keyspace, name).orElseThrow();
        if (other.columns().containsKey(column.name())) {
          contexts.add(usualContext(keyspace, name));
          recordIn(other).ifPresent(stored -> contexts.add(stored.context()));
        }
      }
    }
    for (TablePolicy entry : catalog.policy().tables()) {
      contexts.add(usualContext(entry.keyspace().orElse(table.name().keyspace()), entry.table()));
    }
    return contexts;
  }

  private String usualContext(CqlIdentifier keyspace, CqlIdentifier name) {
    return ColumnPolicy.builder("blob").build().spec(keyspace, name, column.name()).context();
  }

  private Optional<ColumnRecord> recordIn(Schema.Table other) {
    return other.comment().record().map(record -> record.columns().get(column.name()));
  }

  private boolean opens(CellEngine engine, String context, String type, CellSample.Sampled cell) {
    try {
      ColumnSpec spec = ColumnSpec.builder(context, type).build();
      ProtectedColumn guess =
          new ProtectedColumn(
                  column.label(),
                  column.name(),
                  column.type(),
                  column.policy(),
                  spec,
                  false,
                  List.of())
              .asStored(cell.value(), table.schema());
      return new ColumnCiphers(engine, false)
              .cellCodec()
              .open(guess, cell.value(), RowCodec.StoredKey.of(cell.key()))
          != null;
    } catch (BlindsumException wrongGuess) {
      return false;
    }
  }
}
