package io.blindsum.internal.engine;

import io.blindsum.internal.plan.SelectClauses;
import io.blindsum.internal.plan.SumFunctions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Gathers the warnings of the requests behind one page, less those that only the rewriting caused.
 * Thread-safe.
 */
final class PageWarnings {
  private static final String BREADTH = "Aggregation query used ";
  private static final String PAGE_SIZE = "Guardrail page_size ";
  private static final int MOST_IN_A_PAGE = 16;

  private final List<String> ofStatement;
  private final Set<String> ofRequests = new LinkedHashSet<>();

  /** Takes the warnings that each page has. */
  PageWarnings(String... ofStatement) {
    this.ofStatement = List.of(ofStatement);
  }

  /**
   * The server sees only an aggregate's splits, whose keys are restricted otherwise. So what it
   * says of their breadth is dropped, and its rule is applied to the statement itself.
   */
  static PageWarnings ofAggregate(SelectClauses clauses) {
    if (!clauses.has(on -> on.isOnToken() || on.isOn(clauses.partitionKey()))) {
      return new PageWarnings(BREADTH + "without partition key");
    }
    return clauses.hasSeveralPartitions()
        ? new PageWarnings(BREADTH + "on multiple partition keys (IN restriction)")
        : new PageWarnings();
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
      if (!ours && ofRequests.size() < MOST_IN_A_PAGE) {
        ofRequests.add(warning);
      }
    }
  }

  /** The warnings of a page: the statement's, and those noted since the last page. */
  synchronized List<String> take() {
    List<String> warnings = new ArrayList<>(ofStatement);
    warnings.addAll(ofRequests);
    ofRequests.clear();
    return List.copyOf(warnings);
  }
}
