package io.blindsum.internal.engine;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.plan.AggregateSelect;
import io.blindsum.internal.plan.AggregateTerm;
import io.blindsum.internal.plan.Expression;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.NumberType;
import io.blindsum.internal.value.Summands;
import io.blindsum.internal.value.TypedValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens the cells of plain rows and folds them. One instance reads one page. */
final class ClientFolder {
  private final AggregateCall call;
  private final List<AggregateTerm> aggregates;
  private final int firstInput;
  private final boolean[] rounded;
  private final Expression.Scope scope;
  private final RowCodec codec;

  ClientFolder(AggregateCall call) {
    List<AggregateSelect.Input> inputs = call.plan().inputs();
    this.call = call;
    this.codec = call.inputCodec();
    this.aggregates = call.plan().aggregates();
    this.firstInput = call.clauses().keys().size();
    this.rounded = new boolean[aggregates.size()];
    this.scope = new Expression.Scope(Arrays.asList(new TypedValue[inputs.size()]), call.markers());
    for (int i = 0; i < rounded.length; i++) {
      rounded[i] =
          aggregates.get(i).isTotal()
              && aggregates.get(i).source() instanceof AggregateTerm.EncryptedInput cells
              && CqlTypes.isNumeric(cells.column().type())
              && NumberType.of(cells.column().type()).isBinaryFraction();
    }
  }

  void fold(ByteRow row, Group group) {
    List<TypedValue> inputs = scope.slots();
    for (int i = 0; i < inputs.size(); i++) {
      ByteBuffer value = codec.open(firstInput + i, row);
      inputs.set(i, new TypedValue(call.typed().inputTypes.get(i), value));
    }
    for (int i = 0; i < rounded.length; i++) {
      AggregateTerm aggregate = aggregates.get(i);
      if (!rounded[i]
          || !addRounded((AggregateTerm.EncryptedInput) aggregate.source(), row, group.folds[i])) {
        group.folds[i].add(argument(aggregate));
      }
    }
  }

  private @Nullable ByteBuffer argument(AggregateTerm aggregate) {
    try {
      return aggregate.argument().evaluate(scope).bytes();
    } catch (BlindsumException e) {
      throw new BlindsumException("In " + aggregate.label() + ", " + e.getMessage());
    }
  }

  /** Adds what the server would have: a float or double at the scale of its cell's summand. */
  private boolean addRounded(AggregateTerm.EncryptedInput source, ByteRow row, Fold fold) {
    ByteBuffer cell = row.get(firstInput + source.input());
    ByteBuffer value = scope.slots().get(source.input()).bytes();
    if (cell == null || value == null) {
      return false;
    }
    CellHeader header = CellHeader.of(cell);
    if (header.hasSummand()) {
      ((Fold.Total) fold).add(Summands.exact(source.column().type(), value, header.scale()), 1);
    }
    return header.hasSummand();
  }
}
