package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.KeyValues;
import io.blindsum.internal.value.ValueText;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table's primary key, as the cells of its rows are bound to it.
 *
 * @param type what the server has, which is {@code blob} for an equality column
 * @param normalised whether different bytes can name one row, so that one form of them is bound
 */
public record KeyColumn(CqlIdentifier name, DataType type, boolean normalised) {
  private static final Set<DataType> SCALARS_WITH_SPELLINGS =
      Set.of(
          DataTypes.BOOLEAN,
          DataTypes.VARINT,
          DataTypes.DECIMAL,
          DataTypes.FLOAT,
          DataTypes.DOUBLE);

  /** What binds a column's cells: the primary key, or the partition key for a static column. */
  public static List<KeyColumn> binding(CqlIdentifier column, Schema.Table table) {
    return table.keyOf(column).stream().map(name -> of(name, table)).toList();
  }

  /** Partitions are told apart by their bytes, but the server rebuilds a collection first. */
  private static KeyColumn of(CqlIdentifier name, Schema.Table table) {
    DataType type = table.typeOf(name);
    boolean normalised =
        table.partitionKey().contains(name)
            ? type instanceof ListType || type instanceof SetType || type instanceof MapType
            : ValueText.isComposite(type) || SCALARS_WITH_SPELLINGS.contains(type);
    return new KeyColumn(name, type, normalised);
  }

  /**
   * What is bound of a value.
   *
   * @throws InvalidValueException if it names no row
   */
  public ByteBuffer boundForm(@Nullable ByteBuffer value) {
    if (value == null || ByteRow.isUnset(value)) {
      throw new InvalidValueException(
          "a part of a row's key cannot be " + (value == null ? "null" : "unset"));
    }
    return normalised ? KeyValues.normalForm(type, value) : value;
  }
}
