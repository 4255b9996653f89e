package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import java.util.List;
import java.util.function.Supplier;

/** Runs a {@link Plan.Write}, or a batch of them. */
final class WriteHandler {
  private WriteHandler() {}

  static void start(Execution<?> execution) {
    PlannedStatement first = execution.statements.get(0);
    if (!first.compiled().hasCandidates || execution.isBatch()) {
      execution.send(execution.seal(List.of()), execution::deliver);
      return;
    }
    long timestamp = execution.sharedTimestamp();
    List<List<Query>> partitions = first.sealRows(timestamp, List.of(), execution.engine.ciphers);
    Supplier<Attributes> ofBatch =
        () -> {
          Attributes attributes = execution.request.attributes();
          attributes.timestamp = timestamp;
          return attributes;
        };
    execution.watch();
    if (!execution.isDone()) {
      execution.after(
          PartitionWrites.send(execution.engine.backend, partitions, ofBatch), execution::deliver);
    }
  }
}
