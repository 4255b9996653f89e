package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.util.List;

/** Where the cells are in a value that the server gets or gives. */
public sealed interface CellPlacement {
  /** The value's type as the application sees it. */
  default DataType type() {
    return DataTypes.TEXT;
  }

  /** The encrypted columns whose cells must be made for a value that is sent. */
  default List<ProtectedColumn> columns() {
    return List.of();
  }

  /** What the value is bound to, if it is one cell. Those in lists and tuples have equality. */
  default List<KeyColumn> key() {
    return List.of();
  }

  /** A plain value. */
  record NoCell(DataType type) implements CellPlacement {}

  /** The whole value is one cell. */
  record Cell(ProtectedColumn column) implements CellPlacement {
    @Override
    public DataType type() {
      return column.type();
    }

    @Override
    public List<ProtectedColumn> columns() {
      return List.of(column);
    }

    @Override
    public List<KeyColumn> key() {
      return column.key();
    }
  }

  /** The list of {@code IN ?}. */
  record CellList(CellPlacement each) implements CellPlacement {
    @Override
    public DataType type() {
      return DataTypes.listOf(each.type());
    }

    @Override
    public List<ProtectedColumn> columns() {
      return each.columns();
    }
  }

  /** The tuple of {@code (a, b) = ?}. */
  record CellTuple(List<CellPlacement> parts) implements CellPlacement {
    @Override
    public DataType type() {
      return DataTypes.tupleOf(parts.stream().map(CellPlacement::type).toArray(DataType[]::new));
    }

    @Override
    public List<ProtectedColumn> columns() {
      return parts.stream().flatMap(part -> part.columns().stream()).toList();
    }
  }

  /** The document of INSERT JSON. */
  record JsonInsert(ProtectedTable table) implements CellPlacement {
    @Override
    public List<ProtectedColumn> columns() {
      return List.copyOf(table.encrypted().values());
    }
  }
}
