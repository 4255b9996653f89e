package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.Filter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A filter, divided into <i>parts</i> that read only inner columns and a rest that reads only the
 * parts' truths and outer columns. A <i>case</i> gives each part a truth, one bit each, and costs
 * one encrypted vector. A conjunction has one case. Immutable.
 */
record FilterSplit(List<Filter> parts, Filter rest) {
  /** The column of a leaf of the rest that stands for a part. */
  private static final int PART = -1;

  static FilterSplit of(Filter filter, Collection<Integer> inner) {
    List<Filter> parts = new ArrayList<>();
    Filter rest = divide(filter, inner, parts);
    return new FilterSplit(List.copyOf(parts), rest);
  }

  /** The cases in which a row can pass. The filter has no NOT, so its shape is enough to tell. */
  List<Integer> cases() {
    return IntStream.range(0, 1 << parts.size())
        .filter(truths -> passes(truths, leaf -> true))
        .boxed()
        .toList();
  }

  /** Returns the case, given the truth of each inner comparison. */
  int caseOf(Predicate<Filter.Leaf> inner) {
    int truths = 0;
    for (int part = 0; part < parts.size(); part++) {
      truths |= (parts.get(part).test(inner) ? 1 : 0) << part;
    }
    return truths;
  }

  /** Evaluates the filter in a case, given the truth of each outer comparison. */
  boolean passes(int truths, Predicate<Filter.Leaf> outer) {
    return rest.test(
        leaf -> leaf.column() == PART ? ((truths >> leaf.index()) & 1) == 1 : outer.test(leaf));
  }

  private static Filter divide(Filter filter, Collection<Integer> inner, List<Filter> parts) {
    if (inner.containsAll(filter.columns())) {
      parts.add(filter);
      return new Filter.Leaf(PART, Filter.Form.EQUAL, parts.size() - 1);
    }
    if (!(filter instanceof Filter.Junction junction)) {
      return filter;
    }
    List<Filter> inside = new ArrayList<>();
    List<Filter> rest = new ArrayList<>();
    for (Filter part : junction.parts()) {
      if (inner.containsAll(part.columns())) {
        inside.add(part);
      } else {
        rest.add(divide(part, inner, parts));
      }
    }
    if (!inside.isEmpty()) {
      rest.add(divide(Filter.join(junction.all(), inside), inner, parts));
    }
    return new Filter.Junction(junction.all(), rest);
  }
}
