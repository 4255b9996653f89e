package io.blindsum.internal.rows;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.Json;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table on the server, and which of its columns hold cells. Thread-safe. */
public final class CellTable {
  public final QualifiedName name;
  public final Schema.Table schema;
  public final Map<CqlIdentifier, ProtectedColumn> encrypted;

  private final List<CqlIdentifier> primaryKey;

  private final RowCodec codec;

  public CellTable(
      QualifiedName name,
      Schema.Table schema,
      Map<CqlIdentifier, ProtectedColumn> encrypted,
      ColumnCiphers ciphers) {
    this.name = name;
    this.schema = schema;
    this.encrypted = encrypted;
    this.primaryKey = schema.primaryKey();
    this.codec = ciphers.keyCodec(primaryKey.stream().map(encrypted::get));
  }

  /** The application's value for what a row holds. Throws if it is a cell that does not open. */
  public ByteBuffer open(CqlIdentifier name, ByteBuffer stored, List<ByteBuffer> key) {
    ProtectedColumn column = encrypted.get(name);
    return column == null ? stored : open(column, stored, key);
  }

  /** The value of a cell in the row with this key. */
  public ByteBuffer open(ProtectedColumn column, ByteBuffer cell, List<ByteBuffer> key) {
    return requireNonNull(codec.open(column, cell, RowCodec.StoredKey.of(key)));
  }

  /** What a row holds for a value, or null for an empty collection. Throws if it cannot. */
  public @Nullable ByteBuffer seal(CqlIdentifier name, ByteBuffer value, List<ByteBuffer> key) {
    ProtectedColumn column = encrypted.get(name);
    return column == null ? value : codec.seal(column, value, RowCodec.StoredKey.of(key));
  }

  /** The key under which this table holds the row that another holds under {@code key}. */
  public List<ByteBuffer> keyFrom(CellTable other, List<ByteBuffer> key) {
    return List.copyOf(codec.seal(other.codec.open(ByteRow.copyOf(key))).asList());
  }

  /** The key under which this table holds the row with the application's key. */
  List<ByteBuffer> sealKey(List<ByteBuffer> plainKey) {
    return List.copyOf(codec.seal(ByteRow.copyOf(plainKey)).asList());
  }

  /** Names a row by its key as the server holds it, so that an encrypted part shows as its cell. */
  public String describe(List<ByteBuffer> key) {
    return describe(key, column -> false);
  }

  /** The same, with {@code ?} for the values of some columns. */
  public String describe(List<ByteBuffer> key, Predicate<CqlIdentifier> hidden) {
    StringJoiner parts = new StringJoiner(" AND ");
    for (int i = 0; i < key.size(); i++) {
      CqlIdentifier column = primaryKey.get(i);
      String value =
          schema.isBlob(column)
              ? ByteUtils.toHexString(key.get(i))
              : Json.toJson(schema.typeOf(column), key.get(i));
      parts.add(CqlNames.cql(column) + " = " + (hidden.test(column) ? "?" : value));
    }
    return parts.toString();
  }

  /** What a row holds in these columns, be they in its key. */
  public Map<CqlIdentifier, ByteBuffer> values(StoredRow row, Set<CqlIdentifier> names) {
    Map<CqlIdentifier, ByteBuffer> values = new LinkedHashMap<>();
    for (int i = 0; i < row.key().size(); i++) {
      values.put(primaryKey.get(i), row.key().get(i));
    }
    row.fields().forEach((column, field) -> values.put(column, field.value()));
    values.keySet().retainAll(names);
    return values;
  }

  /** Refuses this table as a copy of another, unless it has that one's key and columns. */
  public void requireShapeOf(Schema.Table old) {
    if (!old.partitionKey().equals(schema.partitionKey())
        || !old.clusteringKey().equals(schema.clusteringKey())) {
      throw new BlindsumException(name + " has another primary key than the old table");
    }
    old.columns()
        .forEach(
            (column, type) -> {
              DataType own = schema.columns().get(column);
              if (own == null
                  || schema.statics().contains(column) != old.statics().contains(column)
                  || !(encrypted.containsKey(column)
                      || (CqlTypes.canonicalName(own).equals(CqlTypes.canonicalName(type))
                          && CqlTypes.isMultiCell(own) == CqlTypes.isMultiCell(type)))) {
                throw new BlindsumException(
                    "%s lacks the old table's column %s, or declares it in another way"
                        .formatted(name, CqlNames.cql(column)));
              }
            });
  }
}
