package io.blindsum.internal.engine;

import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.plan.AggregateTerm;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.ServerQuery;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.plan.SplitStatement;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.NumberType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Has the server fold a split, and turns its rows into groups. One instance reads one page. */
final class ServerFolder {
  private final AggregateCall call;
  private final ServerQuery query;
  private final List<BiConsumer<ByteRow, Fold>> readers = new ArrayList<>();
  private final Map<ProtectedColumn, CellSums> sums = new HashMap<>();

  ServerFolder(AggregateCall call, Function<ProtectedColumn, AdaptiveSumSelectors> selectors) {
    this.call = call;
    this.query =
        new ServerQuery(
            call.plan(),
            call.query(),
            index -> sumType(call, index).cql(),
            selectors.andThen(AdaptiveSumSelectors::steps));
    for (int i = 0; i < query.places.size(); i++) {
      readers.add(reader(i, selectors));
    }
  }

  SplitStatement query(Split split, int limit) {
    return query.over(split, limit);
  }

  long rows(ByteRow row) {
    return row.getLong(query.rowCount);
  }

  /** Decrypts and checks a group's sums, which may take milliseconds. */
  void fold(ByteRow row, Group group) {
    for (int i = 0; i < readers.size(); i++) {
      readers.get(i).accept(row, group.folds[i]);
    }
  }

  private BiConsumer<ByteRow, Fold> reader(
      int index, Function<ProtectedColumn, AdaptiveSumSelectors> selectors) {
    ServerQuery.Place place = query.places.get(index);
    if (place instanceof ServerQuery.CellSum cells) {
      return sums.computeIfAbsent(cells.column(), key -> new CellSums(selectors.apply(key), cells))
          ::fold;
    } else if (place instanceof ServerQuery.PlainSum plain) {
      return totalReader(plain, sumType(call, index));
    } else if (place instanceof ServerQuery.FirstCell first) {
      RowCodec codec = call.ciphers().cellCodec();
      return (row, fold) ->
          fold.add(
              codec.open(
                  first.column(), row.get(first.index()), part -> row.get(first.key().get(part))));
    }
    int at = ((ServerQuery.Single) place).index();
    AggregateTerm aggregate = call.plan().aggregates().get(index);
    if (aggregate.kind() == AggregateTerm.AggregateKind.COUNT) {
      return (row, fold) -> ((Fold.Count) fold).add(row.getLong(at));
    }
    return (row, fold) -> fold.add(row.get(at));
  }

  private static BiConsumer<ByteRow, Fold> totalReader(
      ServerQuery.PlainSum place, NumberType type) {
    return (row, fold) -> {
      Number subtotal = type.read(row.get(place.sum()));
      if (subtotal != null) {
        ((Fold.Total) fold).add(subtotal, row.getLong(place.count()));
      }
    };
  }

  private static NumberType sumType(AggregateCall call, int index) {
    return NumberType.of(call.typed().arguments.get(index).type()).widest();
  }
}
