package io.blindsum;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.RelationMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.ViewMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.internal.core.metadata.schema.DefaultColumnMetadata;
import com.datastax.oss.driver.internal.core.metadata.schema.DefaultKeyspaceMetadata;
import com.datastax.oss.driver.internal.core.metadata.schema.DefaultTableMetadata;
import com.datastax.oss.driver.internal.core.metadata.schema.DefaultViewMetadata;
import com.datastax.oss.driver.shaded.guava.common.collect.ImmutableList;
import com.datastax.oss.driver.shaded.guava.common.collect.ImmutableMap;
import com.datastax.oss.driver.shaded.guava.common.collect.Maps;
import io.blindsum.internal.plan.ShownTables;
import io.blindsum.internal.plan.TableComment;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * Copies schema metadata with the application's types in place of the encrypted columns' blobs, and
 * without the records of protected tables.
 */
record ApplicationSchema(KeyspaceMetadata keyspace, Policy policy) {

  static Map<CqlIdentifier, KeyspaceMetadata> keyspaces(
      Map<CqlIdentifier, KeyspaceMetadata> stored, Policy policy) {
    return mapValues(stored, keyspace -> new ApplicationSchema(keyspace, policy).shown());
  }

  /** The nodes and tokens of {@code cluster}, with other keyspaces. */
  static Metadata metadata(Metadata cluster, Map<CqlIdentifier, KeyspaceMetadata> keyspaces) {
    return new Snapshot(
        cluster.getNodes(), keyspaces, cluster.getTokenMap(), cluster.getClusterName());
  }

  private record Snapshot(
      Map<UUID, Node> getNodes,
      Map<CqlIdentifier, KeyspaceMetadata> getKeyspaces,
      Optional<TokenMap> getTokenMap,
      Optional<String> getClusterName)
      implements Metadata {}

  private KeyspaceMetadata shown() {
    Map<CqlIdentifier, TableMetadata> tables = new LinkedHashMap<>(keyspace.getTables());
    Map<CqlIdentifier, TablePolicy> byStoredName =
        ShownTables.byStoredName(policy, keyspace.getName());
    byStoredName.forEach(
        (stored, rules) -> {
          keyspace
              .getTable(stored)
              .ifPresent(table -> tables.put(rules.table(), table(table, rules)));
          if (!stored.equals(rules.table())) {
            tables.remove(stored);
          }
        });
    if (byStoredName.isEmpty()) {
      return keyspace;
    }
    return new DefaultKeyspaceMetadata(
        keyspace.getName(),
        keyspace.isDurableWrites(),
        keyspace.isVirtual(),
        keyspace.getReplication(),
        keyspace.getUserDefinedTypes(),
        Collections.unmodifiableMap(tables),
        mapValues(
            keyspace.getViews(),
            view ->
                Optional.ofNullable(byStoredName.get(view.getBaseTable()))
                    .map(rules -> view(view, rules))
                    .orElse(view)),
        keyspace.getFunctions(),
        keyspace.getAggregates());
  }

  private TableMetadata table(TableMetadata table, TablePolicy rules) {
    return new DefaultTableMetadata(
        table.getKeyspace(),
        rules.table(),
        table.getId().orElse(null),
        table.isCompactStorage(),
        table.isVirtual(),
        partitionKey(table, rules),
        clusteringKey(table, rules),
        columns(table, rules),
        TableComment.applicationOptions(table),
        table.getIndexes());
  }

  private ViewMetadata view(ViewMetadata view, TablePolicy rules) {
    return new DefaultViewMetadata(
        view.getKeyspace(),
        view.getName(),
        rules.table(),
        view.includesAllColumns(),
        view.getWhereClause().orElse(null),
        view.getId().orElseThrow(),
        partitionKey(view, rules),
        clusteringKey(view, rules),
        columns(view, rules),
        view.getOptions());
  }

  private ImmutableList<ColumnMetadata> partitionKey(RelationMetadata table, TablePolicy rules) {
    return ImmutableList.copyOf(
        table.getPartitionKey().stream().map(key -> column(key, rules)).toList());
  }

  private ImmutableMap<ColumnMetadata, ClusteringOrder> clusteringKey(
      RelationMetadata table, TablePolicy rules) {
    Map<ColumnMetadata, ClusteringOrder> key = new LinkedHashMap<>();
    table.getClusteringColumns().forEach((column, order) -> key.put(column(column, rules), order));
    return ImmutableMap.copyOf(key);
  }

  private ImmutableMap<CqlIdentifier, ColumnMetadata> columns(
      RelationMetadata table, TablePolicy rules) {
    return mapValues(table.getColumns(), column -> column(column, rules));
  }

  private ColumnMetadata column(ColumnMetadata stored, TablePolicy rules) {
    boolean renamed = rules.storedAs().equals(Optional.of(stored.getParent()));
    return new DefaultColumnMetadata(
        stored.getKeyspace(),
        renamed ? rules.table() : stored.getParent(),
        stored.getName(),
        typeOf(stored, rules),
        stored.isStatic());
  }

  /** A column that does not fit its policy keeps its type; statements on it say what is wrong. */
  private DataType typeOf(ColumnMetadata stored, TablePolicy rules) {
    ColumnPolicy column = rules.columns().get(stored.getName());
    if (column == null || !stored.getType().equals(DataTypes.BLOB)) {
      return stored.getType();
    }
    try {
      return CqlTypes.resolve(column.dataType(), keyspace::getUserDefinedType);
    } catch (InvalidValueException missingUserType) {
      return stored.getType();
    }
  }

  private static <V> ImmutableMap<CqlIdentifier, V> mapValues(
      Map<CqlIdentifier, V> map, UnaryOperator<V> change) {
    return ImmutableMap.copyOf(Maps.transformValues(map, change::apply));
  }
}
