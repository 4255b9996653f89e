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
  private final AggregateTerm[] aggregates;
  private final int firstInput;
  private final boolean[] encrypted;
  private final TypedValue[] inputs;
  private final Expression.Scope scope;
  private final RowCodec codec;
  private long cells;
  private long start;

  ClientFolder(AggregateCall call) {
    List<AggregateSelect.Input> planned = call.plan().inputs();
    this.call = call;
    this.codec = RowCodec.untimed(call.ciphers(), call.inputFields());
    this.aggregates = call.plan().aggregates().toArray(AggregateTerm[]::new);
    this.firstInput = call.clauses().keys().size();
    this.encrypted = new boolean[planned.size()];
    this.inputs = new TypedValue[planned.size()];
    this.scope = new Expression.Scope(Arrays.asList(inputs), call.markers());
    for (int i = 0; i < encrypted.length; i++) {
      encrypted[i] = planned.get(i).column() != null;
    }
  }

  void fold(ByteRow row, Group group) {
    for (int i = 0; i < inputs.length; i++) {
      ByteBuffer value = row.get(firstInput + i);
      if (encrypted[i] && value != null) {
        start = cells++ == 0 ? System.nanoTime() : start;
        value = codec.open(firstInput + i, row);
      }
      inputs[i] = new TypedValue(call.typed().inputTypes.get(i), value);
    }
    for (int i = 0; i < aggregates.length; i++) {
      group.folds[i].add(argument(aggregates[i]));
    }
  }

  /** Counts the page's cells in the session's metrics. Timing each would slow the sum. */
  void finish() {
    if (cells > 0) {
      call.ciphers().opening.add(cells, System.nanoTime() - start);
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
