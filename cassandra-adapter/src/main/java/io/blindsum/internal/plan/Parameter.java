package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Term;
import java.util.List;

/** How one bind marker of a {@link Template} gets its value. */
public sealed interface Parameter {
  /** The encrypted columns whose cells must be made for this value. */
  default List<ProtectedColumn> columns() {
    return List.of();
  }

  /** The application's own value, unchanged. */
  record Passed(Term.Marker marker) implements Parameter {}

  /** A term that is evaluated on the client and then encrypted. */
  record Sealed(Term term, CellPlacement layout) implements Parameter {
    @Override
    public List<ProtectedColumn> columns() {
      return layout.columns();
    }
  }

  /** A term that is evaluated on the client and sent as it is, so that two tables get one value. */
  record Evaluated(Term term, DataType type) implements Parameter {}

  /** The document of INSERT JSON, with cells in place of the encrypted columns' values. */
  record Document(Term term, ProtectedTable table) implements Parameter {
    @Override
    public List<ProtectedColumn> columns() {
      return List.copyOf(table.encrypted().values());
    }
  }

  /** The cell that the plan's {@link ClientCondition} of this index has read. */
  record Expected(int guard) implements Parameter {}
}
