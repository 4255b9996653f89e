package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Term;
import java.util.List;

/**
 * The values that one relation of a write gives some columns of the key, as in {@code k IN (1, 2)},
 * {@code k IN ?} or {@code (a, b) = ?}. The write is sent once for each.
 *
 * @param label the table and the columns, for messages
 * @param candidates a marker for the list of them, or that list's literal
 * @param parts one for each column, with the application's type
 * @param tuples whether each candidate is a tuple of the parts, as opposed to the only part
 * @param partition whether the column is one of the partition key
 * @param wholeKey whether it alone is the partition key, which may not be empty
 */
public record KeyCandidates(
    String label,
    Term candidates,
    List<CellPlacement> parts,
    boolean tuples,
    boolean partition,
    boolean wholeKey) {
  /** The type of one candidate. */
  public DataType type() {
    return tuples ? new CellPlacement.CellTuple(parts).type() : parts.get(0).type();
  }
}
