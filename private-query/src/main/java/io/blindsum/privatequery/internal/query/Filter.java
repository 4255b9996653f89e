package io.blindsum.privatequery.internal.query;

import io.blindsum.privatequery.internal.table.TableInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The shape of a WHERE clause: AND and OR over comparisons, with no constants. Immutable.
 *
 * <p>It has no NOT. Negations are pushed into the comparisons, each of which then holds only where
 * SQL says TRUE. AND and OR are TRUE in three-valued logic exactly when they are so on those
 * truths, so UNKNOWN needs no value of its own.
 */
public sealed interface Filter {
  /** The filter of a query with no WHERE. */
  Filter EVERYTHING = new Junction(true, List.of());

  /** As much as a circuit must know of a comparison. */
  enum Form {
    /** {@code =} */
    EQUAL,
    /** {@code <>}, {@code <}, {@code <=}, {@code >} or {@code >=} */
    UNEQUAL,
    /** {@code IS NULL} or {@code IS NOT NULL} */
    NULLNESS
  }

  /**
   * One comparison of a column.
   *
   * @param index the place of its {@link SecretThreshold} in the query's list
   */
  record Leaf(int column, Form form, int index) implements Filter {
    @Override
    public boolean test(Predicate<Leaf> truth) {
      return truth.test(this);
    }

    @Override
    public SortedSet<Integer> columns() {
      return new TreeSet<>(Set.of(column));
    }

    @Override
    public String describe(TableInfo table) {
      return table.column(column).name()
          + switch (form) {
            case EQUAL -> " = ?";
            case UNEQUAL -> " <|> ?";
            case NULLNESS -> " IS [NOT] NULL";
          };
    }
  }

  /** An AND if {@code all} is set, and otherwise an OR. */
  record Junction(boolean all, List<Filter> parts) implements Filter {
    @Override
    public boolean test(Predicate<Leaf> truth) {
      boolean result = all;
      for (Filter part : parts) {
        boolean holds = part.test(truth);
        result = all ? result && holds : result || holds;
      }
      return result;
    }

    @Override
    public SortedSet<Integer> columns() {
      SortedSet<Integer> columns = new TreeSet<>();
      parts.forEach(part -> columns.addAll(part.columns()));
      return columns;
    }

    @Override
    public String describe(TableInfo table) {
      return parts.isEmpty()
          ? "TRUE"
          : parts.stream()
              .map(part -> part.describe(table))
              .collect(Collectors.joining(all ? " AND " : " OR ", "(", ")"));
    }
  }

  /** Evaluates the filter, given the truth of each comparison. */
  boolean test(Predicate<Leaf> truth);

  SortedSet<Integer> columns();

  /** The filter as the provider sees it, for people to read. */
  String describe(TableInfo table);

  /** Joins filters, flattening those that are joined the same way. */
  static Filter join(boolean all, List<Filter> filters) {
    List<Filter> parts = new ArrayList<>();
    for (Filter filter : filters) {
      if (filter instanceof Junction junction && junction.all() == all) {
        parts.addAll(junction.parts());
      } else {
        parts.add(filter);
      }
    }
    return parts.size() == 1 ? parts.get(0) : new Junction(all, List.copyOf(parts));
  }
}
