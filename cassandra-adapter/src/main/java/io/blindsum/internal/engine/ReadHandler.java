package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.plan.PageLimit;
import io.blindsum.internal.value.ByteRow;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Runs a {@link Plan.Read}, in pages that are limited by bytes. */
final class ReadHandler {
  private ReadHandler() {}

  static void start(Execution<?> execution) {
    fetch(
        execution,
        () -> execution.seal(List.of()),
        (query, page) -> execution.deliver(page, valuesOf(query)));
  }

  /** Fetches one page of the execution's statement, within its {@link PageLimit}. */
  static void fetch(
      Execution<?> execution, Supplier<Query> queries, BiConsumer<Query, Page> answered) {
    CompiledPlan compiled = execution.statements.get(0).compiled();
    PageLimit limit = compiled.rewrite().resultCells().pageLimit();
    if (limit instanceof PageLimit.SizesSeen sizes) {
      PageSizer sizer = compiled.pageSizer;
      if (sizer == null) {
        sizer = execution.engine.pageSizers.of(sizes.shape());
        compiled.pageSizer = sizer;
      }
      fetch(execution, queries, sizer, answered);
      return;
    }
    Query query = queries.get();
    int most = ((PageLimit.FixedRows) limit).rows();
    if (most < query.attributes().pageSizeInForce()) {
      query.attributes().pageSize = most;
    }
    execution.send(query, page -> answered.accept(query, page));
  }

  private static void fetch(
      Execution<?> execution,
      Supplier<Query> queries,
      PageSizer sizer,
      BiConsumer<Query, Page> answered) {
    Query query = queries.get();
    int wanted = query.attributes().pageSizeInForce();
    int asked = sizer.rows(wanted, PageSizer.PAGE_BYTES);
    query.attributes().pageSize = asked;
    if (asked < wanted) {
      execution.engine.executor.track(execution); // It may have to ask again.
    }
    execution.send(
        query,
        page -> {
          sizer.saw(page);
          if (page.pagingState() != null
              && sizer.wasTooSmall(asked, wanted, PageSizer.PAGE_BYTES)) {
            execution.onWorker(() -> fetch(execution, queries, sizer, answered));
          } else {
            answered.accept(query, page);
          }
        });
  }

  private static ByteRow valuesOf(Query query) {
    return query instanceof Query.BoundQuery bound
        ? bound.values()
        : ((Query.TextQuery) query).values();
  }
}
