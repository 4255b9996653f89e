package io.blindsum.internal.plan;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.cql.CqlNames;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * The statement with which the server folds a split, and where each result stands in its rows. Each
 * aggregate is asked for in a form that can be merged, such as a sum and a count for a mean. One
 * instance makes one statement.
 */
public final class ServerQuery {
  public static final int ABSENT = -1;

  /** The results behind one aggregate. */
  public sealed interface Place {}

  /** A count, or a value that the server picked. */
  public record Single(int index) implements Place {}

  /** The first row's cell, and the columns of its key. */
  public record FirstCell(ProtectedColumn column, int index, List<Integer> key) implements Place {}

  /** The sum of some plain numbers, and how many they are. */
  public record PlainSum(int sum, int count) implements Place {}

  /** The sums of one column's cells, of which some are {@link #ABSENT}. */
  public record CellSum(
      ProtectedColumn column, int count, int lanes, int added, Map<CellHeader, Integer> products)
      implements Place {}

  public final int rowCount;
  public final List<Place> places = new ArrayList<>();

  private final AggregateSelect plan;
  private final SplitStatement query;
  private final IntFunction<String> sumTypes;
  private final Function<ProtectedColumn, SumSelectors> steps;
  private final Map<ProtectedColumn, CellSum> cellSums = new HashMap<>();
  private final Map<Template, Integer> selected = new HashMap<>();
  private int size;

  /**
   * Makes the selectors.
   *
   * @param sumTypes the type in which the plain aggregate of an index is summed
   */
  public ServerQuery(
      AggregateSelect plan,
      SplitStatement query,
      IntFunction<String> sumTypes,
      Function<ProtectedColumn, SumSelectors> steps) {
    this.plan = plan;
    this.query = query.add(plan.clauses().selectWord());
    this.sumTypes = sumTypes;
    this.steps = steps;
    plan.clauses().keys().forEach(key -> next().add(key));
    this.rowCount = select("count(*)");
    for (int i = 0; i < plan.aggregates().size(); i++) {
      places.add(placeOf(i));
    }
  }

  /** Ends the statement, which reads the first {@code limit} groups of a split. */
  public SplitStatement over(Split split, int limit) {
    return plan.clauses().groups(plan.clauses().endSelectors(query, split), split, limit);
  }

  private Place placeOf(int index) {
    AggregateTerm aggregate = plan.aggregates().get(index);
    Template text;
    if (aggregate.source() instanceof AggregateTerm.EncryptedInput cells) {
      if (aggregate.isTotal()) {
        return cellSums.computeIfAbsent(cells.column(), this::cellSum);
      }
      RowInput input = plan.inputs().get(cells.input());
      text = input.text();
      if (aggregate.kind() == AggregateTerm.AggregateKind.FIRST) {
        return new FirstCell(
            cells.column(),
            select("", text, ""),
            input.key().stream()
                .map(part -> select("", plan.inputs().get(part).text(), ""))
                .toList());
      }
    } else if (aggregate.source() instanceof AggregateTerm.PlainInput clear) {
      text = plan.inputs().get(clear.input()).text();
    } else {
      return new Single(rowCount);
    }
    return switch (aggregate.kind()) {
      case SUM, AVG -> {
        String cast = " AS " + sumTypes.apply(index) + "))";
        yield new PlainSum(select("sum(CAST(", text, cast), select("count(CAST(", text, cast));
      }
      case COUNT, MIN, MAX ->
          new Single(select(aggregate.kind().name().toLowerCase(Locale.ROOT) + "(", text, ")"));
      case FIRST, OPAQUE -> new Single(select("", text, ""));
    };
  }

  private CellSum cellSum(ProtectedColumn column) {
    SumSelectors wanted = steps.apply(column);
    String name = CqlNames.cql(column.name());
    String keyspace = CqlNames.cql(plan.table().keyspace()) + ".";
    int count = select("count(" + name + ")");
    int lanes = wanted.lanes() ? select("sum(blobAsVarint(" + name + "))") : ABSENT;
    int added = wanted.adds() ? select(keyspace + SumFunctions.ADD + "(" + name + ")") : ABSENT;
    Map<CellHeader, Integer> products = new HashMap<>();
    for (Map.Entry<CellHeader, ByteBuffer> product : wanted.products().entrySet()) {
      products.put(product.getKey(), size);
      next()
          .add(keyspace + SumFunctions.MULTIPLY + "(" + name + ", ")
          .value(product.getValue())
          .add(")");
    }
    return new CellSum(column, count, lanes, added, products);
  }

  private int select(String selector) {
    return select("", new Template(selector, List.of()), "");
  }

  /** Adds a selector unless it is there already, and returns its place. */
  private int select(String before, Template inner, String after) {
    return selected.computeIfAbsent(
        new Template(before + inner.text() + after, inner.parameters()),
        selector -> {
          next().add(selector);
          return size - 1;
        });
  }

  private SplitStatement next() {
    return query.add(size++ == 0 ? "" : ", ");
  }
}
