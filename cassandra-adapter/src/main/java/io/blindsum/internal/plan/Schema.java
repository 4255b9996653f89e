package io.blindsum.internal.plan;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the planner knows of the server's schema. It can make the planner refuse a statement, but it
 * never decides that a column of the policy goes unencrypted.
 */
public interface Schema {
  /** A table or a materialized view. */
  Optional<Table> table(CqlIdentifier keyspace, CqlIdentifier name);

  /**
   * A table or view that the policy calls plain. Unlike {@link #table}, this may know one whose
   * changes the driver does not follow.
   */
  default Optional<Table> plainTable(CqlIdentifier keyspace, CqlIdentifier name) {
    return table(keyspace, name);
  }

  Set<CqlIdentifier> keyspaceNames();

  /** The names of a keyspace's tables, without its views. */
  Set<CqlIdentifier> tableNames(CqlIdentifier keyspace);

  /** The names of the views of a table. */
  default Set<CqlIdentifier> viewNames(QualifiedName table) {
    return Set.of();
  }

  Optional<UserDefinedType> type(CqlIdentifier keyspace, CqlIdentifier name);

  /** Whether a keyspace has a user-defined aggregate of this name. */
  default boolean hasAggregate(CqlIdentifier keyspace, CqlIdentifier name) {
    return false;
  }

  /** Whether a keyspace has a user-defined function of this name. */
  default boolean hasFunction(CqlIdentifier keyspace, CqlIdentifier name) {
    return false;
  }

  /**
   * A table or a view, with the types that the server has.
   *
   * @param base the table that a view shows, or a table's own name
   * @param descending the clustering columns that are stored in descending order
   */
  record Table(
      CqlIdentifier base,
      Map<CqlIdentifier, DataType> columns,
      List<CqlIdentifier> partitionKey,
      List<CqlIdentifier> clusteringKey,
      Set<CqlIdentifier> statics,
      Set<CqlIdentifier> descending,
      @Nullable UUID id,
      TableComment comment,
      Map<CqlIdentifier, Object> options,
      Map<CqlIdentifier, String> indexTargets) {

    public DataType typeOf(CqlIdentifier column) {
      return requireNonNull(columns.get(column));
    }

    public boolean isBlob(CqlIdentifier column) {
      return DataTypes.BLOB.equals(columns.get(column));
    }

    /**
     * What tells a column's values apart: the primary key, or the partition key if it is static.
     */
    public List<CqlIdentifier> keyOf(CqlIdentifier column) {
      return statics.contains(column) ? partitionKey : primaryKey();
    }

    public List<CqlIdentifier> primaryKey() {
      return Stream.concat(partitionKey.stream(), clusteringKey.stream()).toList();
    }
  }
}
