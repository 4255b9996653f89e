package io.blindsum.internal.engine;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.backend.RangeScan;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.SelectClauses;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.plan.SplitStatement;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Cuts a split that proved too large into smaller ones, in the order of their rows.
 *
 * <p>Halving tokens alone would take up to 64 time-outs to corner one huge partition. So the
 * splitter first asks which partitions are there, and goes straight to them if they are few.
 */
record Splitter(AggregateCall call, SplitQueries requests) {
  private static final int FEW_PARTITIONS = 32;

  /** The pieces, or none if the split cannot be cut. */
  CompletionStage<List<Split>> cut(Split split, int pageSize) {
    if (call.plan().opaque().isPresent()) {
      return CompletableFuture.completedFuture(List.of());
    } else if (split instanceof Split.Slice slice) {
      return cutSlice(slice, pageSize);
    }
    SelectClauses clauses = call.clauses();
    List<Split> halves = split instanceof Split.TokenRange range ? range.halves() : List.of();
    int limit = clauses.listsPartitions() ? Integer.MAX_VALUE : FEW_PARTITIONS + 1;
    SplitStatement query = call.query().add("SELECT DISTINCT " + clauses.partitionColumns());
    List<Split> partitions = new ArrayList<>();
    return walk(
            clauses.partitions(query, split, limit),
            split,
            pageSize,
            row -> partitions.add(partitionOf(row)))
        .thenCompose(
            done ->
                partitions.size() == 1
                    ? cutSlice((Split.Slice) partitions.get(0), pageSize)
                    : CompletableFuture.completedFuture(
                        partitions.isEmpty() || partitions.size() >= limit ? halves : partitions))
        .exceptionallyCompose(
            error ->
                SplitQueries.isTimeout(error) && partitions.isEmpty()
                    ? CompletableFuture.completedFuture(halves)
                    : CompletableFuture.failedFuture(error));
  }

  /** Reads the slice's next clustering column, which is far cheaper than folding its cells. */
  private CompletionStage<List<Split>> cutSlice(Split.Slice slice, int pageSize) {
    SelectClauses clauses = call.clauses();
    int position = slice.prefix().size();
    if (position == clauses.clusteringKey().size()
        || clauses.select().distinct()
        || clauses.has(each -> each.relation().left() instanceof Term.Tuple)) {
      return CompletableFuture.completedFuture(List.of());
    }
    List<CqlIdentifier> column = clauses.clusteringKey().subList(position, position + 1);
    boolean takesBounds =
        !clauses.has(each -> each.isOn(column) && !each.isLowerBound() && !each.isUpperBound());
    DataType type = requireNonNull(clauses.table().schema().columns().get(column.get(0)));
    SliceCutter cutter = new SliceCutter(slice, type, clauses.descends(position), takesBounds);
    SplitStatement query =
        clauses.rows(call.query().add("SELECT " + CqlNames.cql(column.get(0))), slice);
    Consumer<ByteRow> reader = row -> cutter.see(row.get(0));
    CompletionStage<Void> read =
        clauses.has(each -> each.isOn(column) && each.is(Operator.EQUAL))
            ? requests.send(query, slice, 1, null).thenAccept(page -> page.rows().forEach(reader))
            : walk(query, slice, pageSize, reader);
    return read.thenCompose(
        done -> {
          List<Split> pieces = cutter.pieces();
          return pieces.size() == 1
              ? cutSlice((Split.Slice) pieces.get(0), pageSize)
              : CompletableFuture.completedFuture(pieces);
        });
  }

  private CompletionStage<Void> walk(
      SplitStatement query, Split split, int pageSize, Consumer<ByteRow> reader) {
    // A scan, since a chain of thenCompose would be as deep as the partition is long.
    RangeScan<Optional<ByteBuffer>, Void> pages =
        new RangeScan<>(
            state ->
                requests
                    .send(query, split, pageSize, state.orElse(null))
                    .thenApply(
                        page -> {
                          page.rows().forEach(reader);
                          if (split instanceof Split.Slice || page.pagingState() != null) {
                            requests.stalls.progressed();
                          }
                          return new RangeScan.Progress<>(
                              List.of(),
                              Stream.ofNullable(page.pagingState()).map(Optional::of).toList());
                        }),
            1);
    pages.add(Optional.empty(), split);
    return pages.next().thenAccept(none -> {});
  }

  private static Split partitionOf(ByteRow row) {
    return new Split.Slice(List.copyOf(row.asList()), List.of(), null, null);
  }
}
