package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.policy.Aggregation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT that aggregates a protected table, taken apart. Immutable.
 *
 * <p>Rows give inputs, aggregates fold expressions over the inputs, and results are expressions
 * over the aggregates.
 */
public record AggregateSelect(
    SelectClauses clauses,
    List<RowInput> inputs,
    List<AggregateTerm> aggregates,
    List<Selection> results) {
  /** The one scheme whose sums a server cannot change unnoticed. */
  private static final String AUTHENTICATED_SCHEME = "symmetria";

  /** Why an aggregate keeps its whole statement on the client. */
  record ClientReason(AggregateTerm aggregate, String why) {
    String text() {
      return aggregate.label() + ": " + why;
    }
  }

  public ProtectedTable table() {
    return clauses.table();
  }

  public List<ProtectedColumn> encryptedInputs() {
    return RowInput.columnsOf(inputs);
  }

  public Optional<AggregateTerm> opaque() {
    return aggregates.stream()
        .filter(each -> each.kind() == AggregateTerm.AggregateKind.OPAQUE)
        .findFirst();
  }

  /** Why no split may run on the server in a mode, if none may. */
  Optional<ClientReason> clientReason(Aggregation mode) {
    return firstReason(AggregateTerm::clientReason)
        .or(
            () ->
                firstReason(
                    each ->
                        switch (mode) {
                          case SERVER -> Optional.empty();
                          case CLIENT -> clientModeReason(each);
                          case AUTO ->
                              addsCells() && each.isTotal() ? autoReason(each) : Optional.empty();
                        }));
  }

  private Optional<ClientReason> firstReason(Function<AggregateTerm, Optional<String>> reason) {
    return aggregates.stream()
        .flatMap(each -> reason.apply(each).map(why -> new ClientReason(each, why)).stream())
        .findFirst();
  }

  /** An aggregate that only the server has takes the rest along, unless that adds cells. */
  private Optional<String> clientModeReason(AggregateTerm aggregate) {
    return aggregate.source() instanceof AggregateTerm.EncryptedInput
            && (opaque().isEmpty() || aggregate.isTotal())
        ? Optional.of("that mode checks each cell against its row")
        : Optional.empty();
  }

  /** {@code auto} may use either side for a split, so both must be safe and give the same bits. */
  private Optional<String> autoReason(AggregateTerm total) {
    DataType type;
    if (total.source() instanceof AggregateTerm.EncryptedInput cells) {
      if (!cells.column().policy().scheme().equals(AUTHENTICATED_SCHEME)) {
        return Optional.of(
            "a server's " + cells.column().policy().scheme() + " sum is not authenticated");
      }
      type = cells.column().type();
    } else if (total.source() instanceof AggregateTerm.PlainInput plain && opaque().isEmpty()) {
      type = columnType(plain);
    } else {
      return Optional.empty();
    }
    return type == null || type.equals(DataTypes.FLOAT) || type.equals(DataTypes.DOUBLE)
        ? Optional.of(type == null ? "the server might round it" : "the server would round it")
        : Optional.empty();
  }

  /**
   * The type of a plain input, or null if it is an expression, whose type only the server knows.
   */
  @Nullable DataType columnType(AggregateTerm.PlainInput plain) {
    String text = inputs.get(plain.input()).text().text();
    return table().schema().columns().entrySet().stream()
        .filter(column -> CqlNames.cql(column.getKey()).equals(text))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  private boolean addsCells() {
    return aggregates.stream()
        .anyMatch(each -> each.isTotal() && each.source() instanceof AggregateTerm.EncryptedInput);
  }

  /**
   * Whether a scan puts each row in a group of its own. The server has nothing to add then, and
   * Cassandra 5.0 fails on the second page of such groups.
   */
  boolean groupsSingleRows() {
    return !clauses.keys().isEmpty()
        && clauses.clusteringKey().isEmpty()
        && !clauses.listsPartitions();
  }

  /** Where the splits run in a mode that {@link #requireRunsIn} accepts. */
  public Side sideIn(Aggregation mode) {
    if (opaque().isPresent()) {
      return Side.SERVER;
    } else if (clientReason(mode).isPresent()
        || groupsSingleRows()
        || !clauses.filters().isEmpty()) {
      return Side.CLIENT;
    }
    return mode == Aggregation.AUTO && addsCells() ? Side.EITHER : Side.SERVER;
  }

  /**
   * The mode in which a client runs the statement, if it cannot decrypt the server's sums of some
   * columns.
   *
   * @throws Refusal if the mode insists on such a sum
   */
  public Aggregation modeFor(Aggregation mode, Predicate<ProtectedColumn> decryptsSums) {
    if (sideIn(mode) == Side.CLIENT || clientReason(mode).isPresent()) {
      return mode;
    }
    for (AggregateTerm each : aggregates) {
      if (each.isTotal()
          && each.source() instanceof AggregateTerm.EncryptedInput cells
          && !decryptsSums.test(cells.column())) {
        if (mode != Aggregation.SERVER) {
          return Aggregation.CLIENT;
        }
        throw new Refusal(
            "aggregation = server needs the full keyring for %s: this one has no key for the server's %s sums of the column. Use auto or client"
                .formatted(each.label(), cells.column().policy().scheme()));
      }
    }
    return mode;
  }

  /** Names the table and all that is selected from a row. */
  public String rowShape() {
    return Stream.concat(clauses.keys().stream(), inputs.stream().map(RowInput::text))
        .map(Template::text)
        .collect(joining(", ", table().cql() + ": ", ""));
  }

  /** Refuses a mode in which the statement cannot run. */
  public void requireRunsIn(Aggregation mode) {
    // ALLOW FILTERING asks for the rows, whatever the mode.
    boolean filtered = !clauses.filters().isEmpty();
    String reason =
        filtered
            ? "it filters by " + clauses.filters().get(0).test().label()
            : clientReason(mode).map(ClientReason::text).orElse(null);
    if (reason != null && mode == Aggregation.SERVER && !filtered) {
      throw new Refusal("aggregation = server cannot compute " + reason + ". Use auto or client");
    } else if (reason != null && opaque().isPresent()) {
      throw new Refusal(
          "Only the server can compute %s, and the rest of this statement runs on the client (%s). Select it in a statement of its own"
              .formatted(opaque().get().label(), reason));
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
