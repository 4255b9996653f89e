package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.session.Cells;
import io.blindsum.internal.value.Json;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table on the server, and which of its columns hold cells. Thread-safe. */
record CellTable(
    TableMetadata metadata, Map<CqlIdentifier, ProtectedColumn> encrypted, Cells cells) {

  String name() {
    return CqlNames.cql(metadata.getKeyspace(), metadata.getName());
  }

  /**
   * The application's value for what a column holds.
   *
   * @throws BlindsumException if it is a cell that does not open
   */
  ByteBuffer open(CqlIdentifier name, ByteBuffer stored) {
    ProtectedColumn column = encrypted.get(name);
    return column == null ? stored : cells.cipher(column).open(stored);
  }

  /**
   * What a column holds for a value. It is null for a collection that has no elements.
   *
   * @throws BlindsumException if the column cannot hold the value
   */
  @Nullable ByteBuffer seal(CqlIdentifier name, ByteBuffer value) {
    ProtectedColumn column = encrypted.get(name);
    return column == null ? value : cells.seal(column, value);
  }

  /** The key under which this table holds the row that another holds under {@code key}. */
  List<ByteBuffer> keyFrom(CellTable other, List<ByteBuffer> key) {
    List<ColumnMetadata> columns = metadata.getPrimaryKey();
    List<ByteBuffer> own = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      CqlIdentifier name = columns.get(i).getName();
      own.add(Objects.requireNonNull(seal(name, other.open(name, key.get(i)))));
    }
    return own;
  }

  /** Names a row by its key as the server holds it, so that an encrypted part shows as its cell. */
  String describe(List<ByteBuffer> key) {
    List<ColumnMetadata> columns = metadata.getPrimaryKey();
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      ColumnMetadata column = columns.get(i);
      String value =
          column.getType().equals(DataTypes.BLOB)
              ? ByteUtils.toHexString(key.get(i))
              : Json.toJson(column.getType(), key.get(i));
      parts.add(CqlNames.cql(column.getName()) + " = " + value);
    }
    return String.join(" AND ", parts);
  }

  /** The encrypted columns of an entry, those of its key included. */
  static Map<CqlIdentifier, ByteBuffer> values(
      ColumnGroup section, StoredRow entry, Set<CqlIdentifier> names) {
    Map<CqlIdentifier, ByteBuffer> values = new LinkedHashMap<>();
    for (int i = 0; i < entry.key().size(); i++) {
      values.put(section.key().get(i).getName(), entry.key().get(i));
    }
    entry.fields().forEach((name, field) -> values.put(name, field.value()));
    values.keySet().retainAll(names);
    return values;
  }
}
