package io.blindsum.internal.aggregate;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Template;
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
public final class AggregateSelect {
  /** Something that the server selects from a row: a cell, or a plain value if no column. */
  record Input(Template text, @Nullable ProtectedColumn column) {}

  /** A column of the result. */
  record Selection(@Nullable CqlIdentifier alias, Expression expression) {}

  final SelectClauses clauses;
  final List<Input> inputs;
  final List<AggregateTerm> aggregates;
  final List<Selection> results;

  AggregateSelect(
      SelectClauses clauses, List<Input> inputs, List<AggregateTerm> aggregates, List<Selection> results) {
    this.clauses = clauses;
    this.inputs = List.copyOf(inputs);
    this.aggregates = List.copyOf(aggregates);
    this.results = List.copyOf(results);
  }

  ProtectedTable table() {
    return clauses.table();
  }

  List<ProtectedColumn> encryptedInputs() {
    return inputs.stream().map(Input::column).filter(Objects::nonNull).toList();
  }

  Optional<AggregateTerm> opaque() {
    return aggregates.stream().filter(each -> each.kind() == AggregateTerm.AggregateKind.OPAQUE).findFirst();
  }

  /** What stops the server from answering, if anything does. */
  Optional<String> clientReason() {
    return aggregates.stream()
        .flatMap(each -> each.clientReason().map(why -> each.label() + ": " + why).stream())
        .findFirst();
  }

  /** Whether splits start on the server. With no cell to open, the client has nothing to add. */
  boolean startsOnServer(Aggregation mode) {
    return encryptedInputs().isEmpty() || (mode != Aggregation.CLIENT && clientReason().isEmpty());
  }

  /** Why the statement cannot run in a mode, if it cannot. */
  Optional<String> refusal(Aggregation mode) {
    if (mode == Aggregation.SERVER && clientReason().isPresent()) {
      return Optional.of(
          "aggregation = server cannot compute " + clientReason().get() + ". Use auto or client");
    }
    return opaque()
        .filter(aggregate -> !startsOnServer(mode))
        .map(
            aggregate ->
                "Only the server can compute "
                    + aggregate.label()
                    + ", and the rest of this statement runs on the client. Select it in a"
                    + " statement of its own");
  }

  /**
   * Says where each aggregate runs and why, and what a split sends.
   *
   * @throws io.blindsum.internal.plan.Refusal if the statement cannot run in this mode
   */
  public List<String> explain(Aggregation mode) {
    return new AggregateExplanation(this, mode).lines();
  }
}
