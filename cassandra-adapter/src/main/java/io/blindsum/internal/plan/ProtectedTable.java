package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.cql.Term;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view whose schema agrees with the policy. It has encrypted columns, unless it is the
 * old table of a {@link DualWrite}.
 *
 * @param name the table that holds the cells
 * @param applicationName what statements call it, which differs only under {@code stored-as}
 */
public record ProtectedTable(
    CqlIdentifier keyspace,
    CqlIdentifier name,
    CqlIdentifier applicationName,
    Schema.Table schema,
    Map<CqlIdentifier, ProtectedColumn> encrypted) {

  public boolean hasEncryptedPartitionKey() {
    return schema.partitionKey().stream().anyMatch(encrypted::containsKey);
  }

  /** The qualified name that the application uses. */
  public String label() {
    return CqlNames.cql(keyspace, applicationName);
  }

  /** The qualified name of the table that holds the cells, as it must stand in a statement. */
  public String cql() {
    return CqlNames.cql(keyspace, name);
  }

  /**
   * The column if it is encrypted, and null if it is plain.
   *
   * @throws SchemaMismatch if the table has no such column, so that a value meant for a misspelt
   *     one is never sent
   */
  public @Nullable ProtectedColumn column(CqlIdentifier column) {
    if (!schema.columns().containsKey(column)) {
      throw undefined(column, cql());
    }
    return encrypted.get(column);
  }

  static SchemaMismatch undefined(CqlIdentifier column, String table) {
    return new SchemaMismatch(
        "Undefined column name " + CqlNames.cql(column) + " in table " + table);
  }

  /** A column's type as the application sees it. */
  public DataType typeOf(CqlIdentifier column) {
    ProtectedColumn found = column(column);
    return found != null ? found.type() : Objects.requireNonNull(schema.columns().get(column));
  }

  /** The encrypted columns that a term names. */
  public List<ProtectedColumn> encryptedIn(Term term) {
    return term.find(Term.Column.class).stream()
        .map(column -> encrypted.get(column.name()))
        .filter(Objects::nonNull)
        .toList();
  }

  /** A column of a result from this table, or a variable of a statement on it. */
  public ResultColumn resultColumn(CqlIdentifier column, DataType type) {
    return new ResultColumn(keyspace, applicationName, column, type);
  }

  /** The one column of a SELECT JSON. */
  public ResultColumn jsonColumn() {
    return resultColumn(CqlIdentifier.fromInternal("[json]"), DataTypes.TEXT);
  }

  /** Where the cell is in a whole value of a column. */
  CellPlacement placementOf(CqlIdentifier name) {
    ProtectedColumn found = column(name);
    return found == null ? new CellPlacement.NoCell(typeOf(name)) : new CellPlacement.Cell(found);
  }
}
