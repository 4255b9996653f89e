package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.RelationMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.plan.Schema;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One snapshot of the driver's schema metadata, as the planner reads it. */
public record DriverSchema(Map<CqlIdentifier, KeyspaceMetadata> keyspaces) implements Schema {
  @Override
  public Optional<Table> table(CqlIdentifier keyspace, CqlIdentifier name) {
    KeyspaceMetadata found = keyspaces.get(keyspace);
    if (found == null) {
      return Optional.empty();
    }
    return found
        .getTable(name)
        .map(table -> describe(table, name))
        .or(() -> found.getView(name).map(view -> describe(view, view.getBaseTable())));
  }

  @Override
  public Optional<UserDefinedType> type(CqlIdentifier keyspace, CqlIdentifier name) {
    return Optional.ofNullable(keyspaces.get(keyspace))
        .flatMap(found -> found.getUserDefinedType(name));
  }

  @Override
  public boolean hasAggregate(CqlIdentifier keyspace, CqlIdentifier name) {
    KeyspaceMetadata found = keyspaces.get(keyspace);
    return found != null
        && found.getAggregates().keySet().stream().anyMatch(each -> each.getName().equals(name));
  }

  private static Table describe(RelationMetadata table, CqlIdentifier base) {
    Map<CqlIdentifier, DataType> columns = new LinkedHashMap<>();
    Set<CqlIdentifier> statics = new HashSet<>();
    for (ColumnMetadata column : table.getColumns().values()) {
      columns.put(column.getName(), column.getType());
      if (column.isStatic()) {
        statics.add(column.getName());
      }
    }
    Set<CqlIdentifier> descending = new HashSet<>();
    table
        .getClusteringColumns()
        .forEach(
            (column, order) -> {
              if (order == ClusteringOrder.DESC) {
                descending.add(column.getName());
              }
            });
    return new Table(
        base,
        Collections.unmodifiableMap(columns),
        names(table.getPartitionKey()),
        names(table.getClusteringColumns().keySet()),
        Set.copyOf(statics),
        Set.copyOf(descending));
  }

  private static List<CqlIdentifier> names(Collection<ColumnMetadata> columns) {
    return columns.stream().map(ColumnMetadata::getName).toList();
  }
}
