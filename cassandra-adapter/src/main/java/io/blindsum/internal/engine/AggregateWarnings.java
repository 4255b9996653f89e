package io.blindsum.internal.engine;

import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.SelectClauses;
import io.blindsum.internal.plan.SumFunctions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The warnings that Cassandra would give for an aggregate as the application wrote it. The server
 * sees only splits, whose keys are restricted otherwise. So what it says of their breadth is
 * dropped, and its rule is applied to the statement itself. Thread-safe.
 */
final class AggregateWarnings {
  private static final String BREADTH = "Aggregation query used ";
  private static final String PAGE_SIZE = "Guardrail page_size ";
  private static final int MOST_IN_A_PAGE = 16;

  private final List<String> ofStatement;
  private final Set<String> ofSplits = new LinkedHashSet<>();

  AggregateWarnings(SelectClauses clauses) {
    if (!clauses.has(on -> on.isOnToken() || on.isOn(clauses.partitionKey()))) {
      ofStatement = List.of(BREADTH + "without partition key");
    } else if (clauses.has(on -> on.isOn(clauses.partitionKey()) && hasCandidates(on))) {
      ofStatement = List.of(BREADTH + "on multiple partition keys (IN restriction)");
    } else {
      ofStatement = List.of();
    }
  }

  /** Cassandra reads IN with one candidate as {@code =}. */
  private static boolean hasCandidates(SelectClauses.Restriction restriction) {
    Term right = restriction.relation().right();
    return restriction.is(Operator.IN)
        && (right instanceof Term.Marker || right.children().size() != 1);
  }

  /**
   * Notes the warnings of one request.
   *
   * @param largerPage whether it asked for more rows than the application's page size
   */
  synchronized void note(List<String> warnings, boolean largerPage) {
    for (String warning : warnings) {
      boolean ours =
          warning.startsWith(BREADTH)
              || SumFunctions.isNamedIn(warning)
              || (largerPage && warning.startsWith(PAGE_SIZE));
      if (!ours && ofSplits.size() < MOST_IN_A_PAGE) {
        ofSplits.add(warning);
      }
    }
  }

  /** The warnings of a page: the statement's, and those noted since the last page. */
  synchronized List<String> take() {
    List<String> warnings = new ArrayList<>(ofStatement);
    warnings.addAll(ofSplits);
    ofSplits.clear();
    return List.copyOf(warnings);
  }
}
