package io.blindsum.internal.aggregate;

import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Has the server fold a split, and turns its rows into groups. Each aggregate is asked for in a
 * form that can be merged, such as a sum and a count for a mean. One instance reads one page.
 */
final class ServerFolder {
  private final AggregateCall call;
  private final Selection selection;
  private final int rowCount;
  private final List<BiConsumer<Row, Fold>> readers = new ArrayList<>();
  private final Map<ProtectedColumn, CellSums> sums = new HashMap<>();

  ServerFolder(AggregateCall call, Function<ProtectedColumn, Recipe> recipes) {
    this.call = call;
    this.selection = new Selection(call.query().add(call.clauses().selectWord()));
    call.clauses().keys().forEach(selection::addKey);
    this.rowCount = selection.add("count(*)");
    for (int i = 0; i < call.plan().aggregates.size(); i++) {
      readers.add(reader(i, recipes));
    }
  }

  Query query(Split split, int limit) {
    return call.clauses().groups(selection.query(), split, limit);
  }

  long rows(Row row) {
    return row.getLong(rowCount);
  }

  /** Decrypts and checks a group's sums, which may take milliseconds. */
  void fold(Row row, Group group) {
    for (int i = 0; i < readers.size(); i++) {
      readers.get(i).accept(row, group.folds[i]);
    }
  }

  private BiConsumer<Row, Fold> reader(int index, Function<ProtectedColumn, Recipe> recipes) {
    Aggregate aggregate = call.plan().aggregates.get(index);
    if (aggregate.source() instanceof Aggregate.Cells cells) {
      return cellReader(aggregate, cells, recipes);
    }
    if (!(aggregate.source() instanceof Aggregate.Clear clear)) {
      return counter(rowCount);
    }
    Template text = call.plan().inputs.get(clear.input()).text();
    String function = aggregate.kind().name().toLowerCase(Locale.ROOT);
    return switch (aggregate.kind()) {
      case COUNT -> counter(selection.add("count(", text, ")"));
      case SUM, AVG -> totalReader(text, NumberType.of(call.typed().argumentTypes.get(index)));
      case MIN, MAX -> picker(selection.add(function + "(", text, ")"));
      case FIRST, OPAQUE -> picker(selection.add("", text, ""));
    };
  }

  private BiConsumer<Row, Fold> cellReader(
      Aggregate aggregate, Aggregate.Cells cells, Function<ProtectedColumn, Recipe> recipes) {
    Template name = call.plan().inputs.get(cells.input()).text();
    ProtectedColumn column = cells.column();
    if (aggregate.kind() == Aggregate.Kind.COUNT) {
      return counter(selection.add("count(", name, ")"));
    } else if (aggregate.isTotal()) {
      return sums.computeIfAbsent(column, key -> new CellSums(recipes.apply(key), selection))::fold;
    }
    int first = selection.add("", name, "");
    return (row, fold) -> fold.add(call.keys().open(column, row.getBytesUnsafe(first)));
  }

  /** Sums in the widest type, so that a split neither wraps nor rounds early. */
  private BiConsumer<Row, Fold> totalReader(Template text, NumberType type) {
    NumberType wide =
        type.isInteger() ? NumberType.VARINT : type.isBinaryFraction() ? NumberType.DOUBLE : type;
    String cast = " AS " + wide.dataType.asCql(false, true) + "))";
    int sum = selection.add("sum(CAST(", text, cast);
    int count = selection.add("count(CAST(", text, cast);
    return (row, fold) -> {
      Number subtotal = wide.read(row.getBytesUnsafe(sum));
      if (subtotal != null) {
        ((Fold.Total) fold).add(subtotal, row.getLong(count));
      }
    };
  }

  private static BiConsumer<Row, Fold> counter(int index) {
    return (row, fold) -> ((Fold.Count) fold).add(row.getLong(index));
  }

  private static BiConsumer<Row, Fold> picker(int index) {
    return (row, fold) -> fold.add(row.getBytesUnsafe(index));
  }
}
