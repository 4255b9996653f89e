package io.blindsum.internal.engine;

import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.CellPlacement;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Rewrite;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A plan under one schema, and what is derived from it once for all its runs. Thread-safe. */
final class CompiledPlan {
  /** Opens the results that have one list of columns. */
  record ResultCodec(List<ResultColumn> shown, RowCodec rows) {
    Page open(Page page) {
      page.rows().forEach(rows::open);
      return new Page(shown, page.rows(), page.pagingState(), page.warnings(), page.details());
    }
  }

  final Plan plan;

  /** Stands for the schema, where a reference to it would keep it alive. */
  final Object generation;

  /** The codec of the values that are sent. */
  final RowCodec values;

  /** Whether a routing key that is made from the application's values would be wrong. */
  final boolean hasEncryptedPartitionKey;

  /** The codec for the columns that the server describes. */
  final LastValue<List<ResultColumn>, ResultCodec> results;

  /** An aggregate's types, once the server has told them. */
  volatile @Nullable TypedPlan typed;

  CompiledPlan(Plan plan, Object generation, ColumnCiphers ciphers) {
    this.plan = plan;
    this.generation = generation;
    this.values =
        plan instanceof Plan.Rewritten rewritten
            ? ciphers.codec(rewritten.rewrite().template())
            : new RowCodec(ciphers, List.of());
    this.hasEncryptedPartitionKey =
        plan instanceof Plan.Rewritten
            && rewrite().tables().stream().anyMatch(ProtectedTable::hasEncryptedPartitionKey);
    this.results = new LastValue<>(stored -> resultCodec(stored, ciphers));
  }

  /** The rewrite of a plan that is not plain. */
  Rewrite rewrite() {
    return ((Plan.Rewritten) plan).rewrite();
  }

  private ResultCodec resultCodec(List<ResultColumn> stored, ColumnCiphers ciphers) {
    List<CellPlacement> placements =
        stored.stream().map(rewrite().resultCells()::placementIn).toList();
    return new ResultCodec(
        IntStream.range(0, stored.size())
            .mapToObj(i -> rewrite().shown(stored.get(i), placements.get(i).type()))
            .toList(),
        new RowCodec(ciphers, placements));
  }
}
