package io.blindsum.privatequery.internal.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;

/** A table's rows, divided by some columns. With no columns there is one group. Immutable. */
public final class Grouping {
  private final List<RowGroup> groups = new ArrayList<>();
  private final int[] groupOfRow;

  /** Tells {@code onRow} of each row that it reads, which may throw to stop it. */
  public Grouping(TableData table, List<Integer> columns, IntConsumer onRow) {
    groupOfRow = new int[table.info().rows()];
    if (columns.isEmpty()) {
      groups.add(new RowGroup(List.of(), groupOfRow.length));
      return;
    }
    Map<List<Optional<Long>>, Integer> numbers = new LinkedHashMap<>();
    for (int row = 0; row < groupOfRow.length; row++) {
      onRow.accept(row);
      List<Optional<Long>> key = new ArrayList<>(columns.size());
      for (int index : columns) {
        ColumnData column = table.column(index);
        key.add(column.isNull(row) ? Optional.empty() : Optional.of(column.code(row)));
      }
      groupOfRow[row] = numbers.computeIfAbsent(key, unseen -> numbers.size());
    }
    int[] sizes = new int[numbers.size()];
    for (int group : groupOfRow) {
      sizes[group]++;
    }
    numbers.forEach((key, group) -> groups.add(new RowGroup(key, sizes[group])));
  }

  public List<RowGroup> groups() {
    return Collections.unmodifiableList(groups);
  }

  public int groupOf(int row) {
    return groupOfRow[row];
  }

  /** Returns every row's number, group after group. */
  public int[] rowsByGroup() {
    int[] next = new int[groups.size()];
    for (int group = 1; group < next.length; group++) {
      next[group] = next[group - 1] + groups.get(group - 1).rows();
    }
    int[] order = new int[groupOfRow.length];
    for (int row = 0; row < order.length; row++) {
      order[next[groupOfRow[row]]++] = row;
    }
    return order;
  }
}
