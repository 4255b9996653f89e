package io.blindsum.privatequery.internal.query;

import io.blindsum.privatequery.internal.table.RowGroup;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query as the analyst holds it. Only its shape is ever sent in the clear. Immutable. */
public final class AnalystQuery {
  record SortKey(OutputValue output, boolean descending, boolean nullsFirst) {}

  private final QueryShape shape;
  private final List<SecretThreshold> cuts;
  private final List<String> labels;
  private final List<OutputValue> outputs;
  private final List<SortKey> order;
  private final long limit;

  AnalystQuery(
      QueryShape shape,
      List<SecretThreshold> cuts,
      List<String> labels,
      List<OutputValue> outputs,
      List<SortKey> order,
      long limit) {
    this.shape = shape;
    this.cuts = cuts;
    this.labels = List.copyOf(labels);
    this.outputs = List.copyOf(outputs);
    this.order = List.copyOf(order);
    this.limit = limit;
  }

  public QueryShape shape() {
    return shape;
  }

  /** The secret half of each leaf of the filter. */
  public List<SecretThreshold> cuts() {
    return cuts;
  }

  public List<String> labels() {
    return labels;
  }

  /** Makes the result from the sums, which are indexed by group and then by measure. */
  public List<List<@Nullable Object>> rows(List<RowGroup> groups, BigInteger[][] sums) {
    Comparator<Integer> comparator =
        (first, second) -> {
          for (SortKey ordering : order) {
            int sign =
                compare(
                    ordering,
                    ordering.output().value(groups.get(first), sums[first]),
                    ordering.output().value(groups.get(second), sums[second]));
            if (sign != 0) {
              return sign;
            }
          }
          return 0;
        };
    int count = shape.measures().indexOf(Formula.ONE);
    return IntStream.range(0, groups.size())
        .filter(group -> shape.groupBy().isEmpty() || sums[group][count].signum() > 0)
        .boxed()
        .sorted(comparator)
        .limit(limit)
        .map(group -> row(groups.get(group), sums[group]))
        .toList();
  }

  private List<@Nullable Object> row(RowGroup group, BigInteger[] sums) {
    List<@Nullable Object> row = new ArrayList<>();
    outputs.forEach(output -> row.add(output.value(group, sums)));
    return Collections.unmodifiableList(row);
  }

  @SuppressWarnings("unchecked") // The values of one output have one class.
  private static int compare(SortKey ordering, @Nullable Object first, @Nullable Object second) {
    if (first == null || second == null) {
      return Boolean.compare(first == null, second == null) * (ordering.nullsFirst() ? -1 : 1);
    }
    int sign = Integer.signum(((Comparable<Object>) first).compareTo(second));
    return ordering.descending() ? -sign : sign;
  }
}
