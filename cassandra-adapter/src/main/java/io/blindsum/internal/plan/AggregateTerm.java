package io.blindsum.internal.plan;

import io.blindsum.internal.expression.SelectorFormula;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One value that a query keeps for each group.
 *
 * @param argument what is folded, over a row's inputs; null where rows are counted
 * @param label for messages; it names the columns and holds no constant
 */
public record AggregateTerm(
    AggregateKind kind, @Nullable SelectorFormula argument, Source source, String label) {
  public enum AggregateKind {
    SUM,
    AVG,
    COUNT,
    MIN,
    MAX,
    /** A column beside the aggregates, which takes the first row's value. */
    FIRST,
    /** An aggregate of plain columns that only the server can compute, and only in one piece. */
    OPAQUE
  }

  /** How much of the argument the server can see. */
  sealed interface Source {}

  /** {@code count(*)}. */
  public record RowCount() implements Source {}

  /** An input with nothing encrypted in it. */
  public record PlainInput(int input) implements Source {}

  /** An encrypted column, as it is or under a cast that loses nothing. */
  public record EncryptedInput(int input, ProtectedColumn column) implements Source {}

  /** An expression over encrypted columns. */
  record Computed() implements Source {}

  public boolean isTotal() {
    return kind == AggregateKind.SUM || kind == AggregateKind.AVG;
  }

  /** Why the server cannot compute this, if it cannot. */
  Optional<String> clientReason() {
    if (source instanceof Computed) {
      return Optional.of(
          "the server cannot apply arithmetic, a function or a lossy cast to a cell");
    } else if (source instanceof EncryptedInput
        && (kind == AggregateKind.MIN || kind == AggregateKind.MAX)) {
      return Optional.of("the server cannot compare cells");
    } else if (source instanceof EncryptedInput cells
        && isTotal()
        && !cells.column().policy().isSummable()) {
      return Optional.of("the column is sealed only, so its cells have no summand");
    }
    return Optional.empty();
  }
}
