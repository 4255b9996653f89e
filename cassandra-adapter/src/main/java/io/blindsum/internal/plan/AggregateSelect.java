package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.policy.Aggregation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT that aggregates a protected table, taken apart. Immutable.
 *
 * <p>Rows give inputs, aggregates fold expressions over the inputs, and results are expressions
 * over the aggregates.
 */
public record AggregateSelect(
    SelectClauses clauses,
    List<Input> inputs,
    List<AggregateTerm> aggregates,
    List<Selection> results) {
  /**
   * Something that the server selects from a row: a cell, or a plain value if no column.
   *
   * @param key the inputs that give the key which the cell is bound to
   */
  public record Input(Template text, @Nullable ProtectedColumn column, List<Integer> key) {}

  /** A column of the result. */
  public record Selection(@Nullable CqlIdentifier alias, Expression expression) {}

  public ProtectedTable table() {
    return clauses.table();
  }

  public List<ProtectedColumn> encryptedInputs() {
    return inputs.stream().map(Input::column).filter(Objects::nonNull).toList();
  }

  public Optional<AggregateTerm> opaque() {
    return aggregates.stream()
        .filter(each -> each.kind() == AggregateTerm.AggregateKind.OPAQUE)
        .findFirst();
  }

  /** What stops the server from answering, if anything does. */
  Optional<String> clientReason() {
    return aggregates.stream()
        .flatMap(each -> each.clientReason().map(why -> each.label() + ": " + why).stream())
        .findFirst();
  }

  /**
   * Whether splits start on the server. With no cell to open, the client has nothing to add. An
   * aggregate that only the server has takes the rest along, unless that would add unchecked cells.
   */
  public boolean startsOnServer(Aggregation mode) {
    boolean allowed =
        mode != Aggregation.CLIENT
            || (opaque().isPresent()
                && aggregates.stream()
                    .noneMatch(
                        each ->
                            each.isTotal()
                                && each.source() instanceof AggregateTerm.EncryptedInput));
    return encryptedInputs().isEmpty() || (allowed && clientReason().isEmpty());
  }

  /** Refuses a mode in which the statement cannot run. */
  public void requireRunsIn(Aggregation mode) {
    if (mode == Aggregation.SERVER && clientReason().isPresent()) {
      throw new Refusal(
          "aggregation = server cannot compute " + clientReason().get() + ". Use auto or client");
    } else if (opaque().isPresent() && !startsOnServer(mode)) {
      throw new Refusal(
          "Only the server can compute "
              + opaque().get().label()
              + ", and the rest of this statement runs on the client. Select it in a statement of its own");
    }
  }

  /** Makes the statement that reads a split's keys and inputs, for the client to fold. */
  public SplitStatement rowsOf(SplitStatement query, Split split) {
    query.add(clauses.selectWord());
    clauses.keys().forEach(key -> query.add(key).add(", "));
    for (int i = 0; i < inputs.size(); i++) {
      query.add(i == 0 ? "" : ", ").add(inputs.get(i).text());
    }
    if (inputs.isEmpty()) {
      query.add(clauses.partitionColumns()); // Only rows are counted.
    }
    return clauses.rows(clauses.endSelectors(query, split), split);
  }
}
