package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.loader.internal.infer.PerColumn;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about the table. Whatever is null or absent has a default for a new table, and
 * is taken from an existing one.
 *
 * @param encrypted the columns to encrypt, of which there are none for a plain table
 */
public record TableOptions(
    CqlIdentifier keyspace,
    CqlIdentifier table,
    @Nullable LoadKey key,
    @Nullable List<String> encrypted,
    @Nullable String scheme,
    @Nullable String encoder,
    PerColumn<DataType> types,
    PerColumn<Integer> scales,
    @Nullable Integer replication) {

  /** The table's name as CQL spells it. */
  public String name() {
    return CqlNames.cql(keyspace, table);
  }

  TableOptions renamed(UnaryOperator<String> names) {
    return new TableOptions(
        keyspace,
        table,
        key == null ? null : key.renamed(names),
        encrypted == null ? null : encrypted.stream().map(names).toList(),
        scheme,
        encoder,
        types.renamed(names),
        scales.renamed(names),
        replication);
  }
}
