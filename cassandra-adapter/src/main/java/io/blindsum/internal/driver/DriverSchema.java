package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.RelationMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.plan.TableComment;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One snapshot of the driver's schema metadata, as the planner reads it. Thread-safe. */
public final class DriverSchema implements Schema {
  private final Map<CqlIdentifier, KeyspaceMetadata> keyspaces;
  private final HiddenTables hidden;
  private final Map<QualifiedName, Table> described = new ConcurrentHashMap<>();

  DriverSchema(Map<CqlIdentifier, KeyspaceMetadata> keyspaces, HiddenTables hidden) {
    this.keyspaces = keyspaces;
    this.hidden = hidden;
  }

  public Map<CqlIdentifier, KeyspaceMetadata> keyspaces() {
    return keyspaces;
  }

  @Override
  public Set<CqlIdentifier> viewNames(QualifiedName table) {
    KeyspaceMetadata found = keyspaces.get(table.keyspace());
    return found == null ? Set.of() : found.getViewsOnTable(table.table()).keySet();
  }

  @Override
  public Optional<Table> table(CqlIdentifier keyspace, CqlIdentifier name) {
    return Optional.ofNullable(
        described.computeIfAbsent(new QualifiedName(keyspace, name), this::find));
  }

  private @Nullable Table find(QualifiedName name) {
    KeyspaceMetadata found = keyspaces.get(name.keyspace());
    if (found == null) {
      return null;
    }
    return found
        .getTable(name.table())
        .map(table -> describe(table, name.table()))
        .or(() -> found.getView(name.table()).map(view -> describe(view, view.getBaseTable())))
        .orElse(null);
  }

  @Override
  public Optional<Table> plainTable(CqlIdentifier keyspace, CqlIdentifier name) {
    return keyspaces.containsKey(keyspace)
        ? table(keyspace, name)
        : hidden.known(new QualifiedName(keyspace, name));
  }

  @Override
  public Set<CqlIdentifier> keyspaceNames() {
    return keyspaces.keySet();
  }

  @Override
  public Set<CqlIdentifier> tableNames(CqlIdentifier keyspace) {
    KeyspaceMetadata found = keyspaces.get(keyspace);
    return found == null ? Set.of() : found.getTables().keySet();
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

  @Override
  public boolean hasFunction(CqlIdentifier keyspace, CqlIdentifier name) {
    KeyspaceMetadata found = keyspaces.get(keyspace);
    return found != null
        && found.getFunctions().keySet().stream().anyMatch(each -> each.getName().equals(name));
  }

  private static Table describe(RelationMetadata table, CqlIdentifier base) {
    Map<CqlIdentifier, DataType> columns = new LinkedHashMap<>();
    table.getColumns().forEach((name, column) -> columns.put(name, column.getType()));
    List<CqlIdentifier> statics =
        names(table.getColumns().values().stream().filter(ColumnMetadata::isStatic).toList());
    List<CqlIdentifier> descending =
        names(
            table.getClusteringColumns().keySet().stream()
                .filter(column -> table.getClusteringColumns().get(column) == ClusteringOrder.DESC)
                .toList());
    Map<CqlIdentifier, String> indexes = new LinkedHashMap<>();
    if (table instanceof TableMetadata indexed) {
      indexed.getIndexes().forEach((name, index) -> indexes.put(name, index.getTarget()));
    }
    return new Table(
        base,
        Collections.unmodifiableMap(columns),
        names(table.getPartitionKey()),
        names(table.getClusteringColumns().keySet()),
        Set.copyOf(statics),
        Set.copyOf(descending),
        table.getId().orElse(null),
        TableComment.of(table),
        table.getOptions(),
        Collections.unmodifiableMap(indexes));
  }

  private static List<CqlIdentifier> names(Collection<ColumnMetadata> columns) {
    return columns.stream().map(ColumnMetadata::getName).toList();
  }
}
