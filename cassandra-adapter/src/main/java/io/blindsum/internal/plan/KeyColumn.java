package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.KeyForms;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table's primary key, as the cells of its rows are bound to it.
 *
 * @param type what the server has, which is {@code blob} for an equality column
 * @param partition whether it is in the partition key, where values are told apart by their bytes
 * @param respelt whether the bytes that are bound can differ from those that are sent
 */
public record KeyColumn(CqlIdentifier name, DataType type, boolean partition, boolean respelt) {
  /** What binds a column's cells: the primary key, or the partition key for a static column. */
  static List<KeyColumn> binding(CqlIdentifier column, Schema.Table table) {
    return table.keyOf(column).stream()
        .map(name -> of(name, table.typeOf(name), table.partitionKey().contains(name)))
        .toList();
  }

  /** A column of the partition key, or of the clustering key. */
  public static KeyColumn of(CqlIdentifier name, DataType type, boolean partition) {
    return new KeyColumn(
        name, type, partition, partition ? KeyForms.isRebuilt(type) : KeyForms.hasSpellings(type));
  }

  /**
   * What is bound of a value. Only under COMPACT STORAGE does the server take a row that lacks a
   * clustering column.
   *
   * @throws InvalidValueException if it names no row
   */
  public @Nullable ByteBuffer boundForm(@Nullable ByteBuffer value) {
    if (ByteRow.isUnset(value) || (value == null && partition)) {
      throw new InvalidValueException(
          "a part of a row's key cannot be " + (value == null ? "null" : "unset"));
    } else if (value == null || !respelt) {
      return value;
    }
    return partition ? KeyForms.storedForm(type, value) : KeyForms.normalForm(type, value);
  }
}
