package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Term;

/** How one bind marker of a {@link Template} gets its value. */
public sealed interface Parameter {
  /** The application's own value, unchanged. */
  record Passed(Term.Marker marker) implements Parameter {}

  /** A term that is evaluated on the client and then encrypted. */
  record Sealed(Term term, CellPlacement placement) implements Parameter {}

  /** A term that is evaluated on the client and sent as it is, so that two tables get one value. */
  record Evaluated(Term term, DataType type) implements Parameter {}

  /** The cell that was read for the plan's {@link ClientCondition} of this index. */
  record Expected(int condition) implements Parameter {}
}
