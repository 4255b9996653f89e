package io.blindsum.internal.engine;

import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Rewrite;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan under one schema, and what is derived from it once for all its runs. Thread-safe. */
final class CompiledPlan {

  final Plan plan;

  /** Stands for the schema, where a reference to it would keep it alive. */
  final Object generation;

  /** The codec of the values that are sent. */
  final RowCodec values;

  /** The ciphers that may take seconds to set up, in either table of a dual-write. */
  final List<ColumnCipher> slowCiphers;

  /** Whether a routing key that is made from the application's values would be wrong. */
  final boolean hasEncryptedPartitionKey;

  /** Whether the statement is sent once for each of the rows that it names. */
  final boolean hasCandidates;

  /** Whether a {@link KeyResolver} must run first. */
  final boolean needsResolving;

  /** The codec for the columns that the server describes. */
  final LastValue<List<ResultColumn>, ResultCodec> results;

  /** What the client makes of the rows of a {@link Plan.ClientRead} with these columns. */
  final LastValue<List<ResultColumn>, TypedRows> clientRows;

  /** Its text or its shape, once the server has prepared that. */
  volatile @Nullable PreparedQuery prepared;

  /** An aggregate's types, once the server has told them. */
  volatile @Nullable TypedPlan typed;

  /** What sizes a read's pages, once it has run. */
  volatile @Nullable PageSizer pageSizer;

  CompiledPlan(Plan plan, Object generation, ColumnCiphers ciphers) {
    this.plan = plan;
    this.generation = generation;
    this.values =
        plan instanceof Plan.Rewritten rewritten
            ? ciphers.codec(rewritten.rewrite().template())
            : new RowCodec(ciphers, List.of());
    this.slowCiphers =
        plan instanceof Plan.Mirrored mirrored
            ? Stream.of(values, ciphers.codec(mirrored.mirror().cells()))
                .flatMap(codec -> codec.slowCiphers().stream())
                .toList()
            : values.slowCiphers();
    this.hasEncryptedPartitionKey =
        plan instanceof Plan.Rewritten
            && rewrite().tables().stream().anyMatch(ProtectedTable::hasEncryptedPartitionKey);
    this.results = new LastValue<>(stored -> new ResultCodec(rewrite(), stored, ciphers));
    this.clientRows =
        new LastValue<>(
            stored -> ClientReadHandler.typed(((Plan.ClientRead) plan).select(), stored));
    this.hasCandidates = plan instanceof Plan.Rewritten && rewrite().template().hasCandidates();
    this.needsResolving =
        plan instanceof Plan.Rewritten
            && (!rewrite().lookup().isEmpty() || !rewrite().template().statements().isEmpty());
  }

  /** The rewrite of a plan that is not plain. */
  Rewrite rewrite() {
    return ((Plan.Rewritten) plan).rewrite();
  }
}
