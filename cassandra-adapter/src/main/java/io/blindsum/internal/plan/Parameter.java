package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Term;
import java.util.List;

/** How one bind marker of a {@link Template} gets its value. */
public sealed interface Parameter {
  /** The application's own value, unchanged. */
  record Passed(Term.Marker marker) implements Parameter {}

  /**
   * A term that is evaluated on the client and then encrypted.
   *
   * @param key the very parameters of the same statement that give the key which its cell is bound
   *     to
   */
  record Sealed(Term term, CellPlacement placement, List<Parameter> key) implements Parameter {}

  /** One column's part of whichever candidate names the row that is being written. */
  record Candidate(KeyCandidates among, int part) implements Parameter {
    public CellPlacement placement() {
      return among.parts().get(part);
    }
  }

  /**
   * A term that is evaluated on the client and sent as it is, so that the client knows what is
   * stored.
   */
  record Evaluated(Term term, DataType type) implements Parameter {}

  /** The cell that was read for the plan's {@link ClientCondition} of this index. */
  record Expected(int condition) implements Parameter {}
}
