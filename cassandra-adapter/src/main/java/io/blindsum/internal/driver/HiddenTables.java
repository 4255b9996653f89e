package io.blindsum.internal.driver;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.plan.TableComment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Plain tables in keyspaces that the driver's {@code refreshed-keyspaces} leaves out. They must be
 * checked like any others, so their columns and comments are read from the server. Thread-safe.
 */
final class HiddenTables {
  private final CqlSession session;
  private final Map<QualifiedName, Schema.Table> tables = new ConcurrentHashMap<>();

  HiddenTables(CqlSession session) {
    this.session = session;
  }

  /** A table as it was when it was last read. It has no key, and a view counts as a table. */
  Optional<Schema.Table> known(QualifiedName name) {
    return Optional.ofNullable(tables.get(name));
  }

  /** Reads a table's definition. It blocks. */
  void read(QualifiedName name) {
    Map<CqlIdentifier, DataType> columns = new HashMap<>();
    for (Row column : select("column_name, type", "columns", name)) {
      String type = requireNonNull(column.getString("type"));
      columns.put(
          CqlIdentifier.fromInternal(requireNonNull(column.getString("column_name"))),
          type.equals("blob") ? DataTypes.BLOB : DataTypes.custom(type));
    }
    if (columns.isEmpty()) {
      tables.remove(name);
      return;
    }
    Row table = select("id, comment", "tables", name).one();
    String comment = table == null ? null : table.getString("comment");
    tables.put(
        name,
        new Schema.Table(
            name.table(),
            Map.copyOf(columns),
            List.of(),
            List.of(),
            Set.of(),
            Set.of(),
            table == null ? null : table.getUuid("id"),
            TableComment.of(comment == null ? "" : comment),
            Map.of(),
            Map.of()));
  }

  private ResultSet select(String columns, String from, QualifiedName name) {
    return session.execute(
        SimpleStatement.newInstance(
                "SELECT %s FROM system_schema.%s WHERE keyspace_name = ? AND table_name = ?"
                    .formatted(columns, from),
                name.keyspace().asInternal(),
                name.table().asInternal())
            .setIdempotent(true));
  }
}
