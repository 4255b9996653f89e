package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.util.List;

/** Where the cells are in a value that the server gets. */
public sealed interface CellPlacement {
  /** The value's type as the application sees it. */
  DataType type();

  /** The encrypted columns that have a cell in the value. */
  List<ProtectedColumn> columns();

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
  }

  /** A plain column's place in a tuple. */
  record NoCell(DataType type) implements CellPlacement {
    @Override
    public List<ProtectedColumn> columns() {
      return List.of();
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
}
