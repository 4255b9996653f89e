package io.blindsum.internal.engine;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.expression.Expression;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Opens the cells of plain rows and folds them. One instance reads one page. */
final class ClientFolder {
  private final AggregateCall call;
  private final Expression[] arguments;
  private final InputReader reader;

  ClientFolder(AggregateCall call) {
    this.call = call;
    this.arguments = call.typed().arguments.toArray(Expression[]::new);
    this.reader = new InputReader(call.rows(), call.clauses().keys().size(), call.ciphers());
  }

  boolean passes(ByteRow row) {
    return reader.passes(row);
  }

  /** Takes the row that has just passed. */
  void fold(ByteRow row, Group group) {
    reader.readRest(row);
    for (int i = 0; i < arguments.length; i++) {
      group.folds[i].add(argument(i));
    }
  }

  void finish() {
    reader.finish();
  }

  private @Nullable ByteBuffer argument(int index) {
    try {
      return arguments[index].evaluate(reader.scope);
    } catch (BlindsumException e) {
      throw new BlindsumException(
          "In " + call.plan().aggregates().get(index).label() + ", " + e.getMessage());
    }
  }
}
