package io.blindsum.internal.engine;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.plan.AggregateSelect;
import io.blindsum.internal.plan.AggregateTerm;
import io.blindsum.internal.plan.Expression;
import io.blindsum.internal.value.ByteRow;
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

  private final Expression.Scope scope;
  private final RowCodec codec;

  ClientFolder(AggregateCall call) {
    List<AggregateSelect.Input> inputs = call.plan().inputs();
    this.call = call;
    this.codec = call.inputCodec();
    this.aggregates = call.plan().aggregates();
    this.firstInput = call.clauses().keys().size();

    this.scope = new Expression.Scope(Arrays.asList(new TypedValue[inputs.size()]), call.markers());
  }

  void fold(ByteRow row, Group group) {
    List<TypedValue> inputs = scope.slots();
    for (int i = 0; i < inputs.size(); i++) {
      ByteBuffer value = codec.open(firstInput + i, row);
      inputs.set(i, new TypedValue(call.typed().inputTypes.get(i), value));
    }
    for (int i = 0; i < aggregates.size(); i++) {
      group.folds[i].add(argument(aggregates.get(i)));
    }
  }

  private @Nullable ByteBuffer argument(AggregateTerm aggregate) {
    try {
      return aggregate.argument().evaluate(scope).bytes();
    } catch (BlindsumException e) {
      throw new BlindsumException("In " + aggregate.label() + ", " + e.getMessage());
    }
  }
}
