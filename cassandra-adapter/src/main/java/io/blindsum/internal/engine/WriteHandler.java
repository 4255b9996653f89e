package io.blindsum.internal.engine;

import java.util.List;

/** Runs a {@link Plan.Write}, or a batch of them. */
final class WriteHandler {
  private WriteHandler() {}

  static void start(Execution<?> execution) {
    execution.send(execution.seal(List.of()), execution::deliver);
  }
}
