package io.blindsum.internal.plan;

import io.blindsum.internal.cql.Term;
import java.util.List;
import java.util.Optional;

/**
 * How a write to the old table reaches the new one under {@code migration = dual-write}. An
 * unconditional write is repeated there. A conditional one is decided by the old table, which also
 * chooses its timestamp, so its rows are copied over afterwards.
 *
 * @param repeat the same write for the new table, or empty if it is conditional
 * @param cells the values of that write, with no text and no condition
 * @param rows the rows that it writes, or empty if it does not name each of them by its key
 */
public record Mirror(Optional<Template> repeat, Template cells, Optional<List<WrittenRow>> rows) {
  /** The refusal of a conditional write whose {@link #rows} are not known. */
  public static Refusal notKeyed() {
    return new Refusal(
        "While a table is being migrated, each statement of a conditional write must name one row, with = on every column of its key");
  }

  /** One row that a statement writes. */
  public sealed interface WrittenRow {
    DualWrite tables();
  }

  /** A row by its primary key, or a partition's static columns by the partition key alone. */
  public record Keyed(DualWrite tables, List<Term> key) implements WrittenRow {}

  /** The row whose key is in the document of an INSERT JSON. */
  public record InDocument(DualWrite tables, Term document) implements WrittenRow {}
}
