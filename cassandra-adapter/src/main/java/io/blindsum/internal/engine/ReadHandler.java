package io.blindsum.internal.engine;

import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.plan.PageLimit;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.value.ByteRow;
import java.util.List;

/** Runs a {@link Plan.Read}, in pages that are limited by bytes. */
final class ReadHandler {
  private ReadHandler() {}

  static void start(Execution<?> execution, Plan.Read plan) {
    Query query = execution.seal(List.of());
    PageLimit limit = plan.rewrite().resultCells().pageLimit();
    if (limit instanceof PageLimit.SizesSeen sizes) {
      CompiledPlan compiled = execution.statements.get(0).compiled();
      PageSizer sizer = compiled.pageSizer;
      if (sizer == null) {
        sizer = execution.engine.pageSizers.of(sizes.shape());
        compiled.pageSizer = sizer;
      }
      read(execution, query, query.attributes().pageSizeInForce(), sizer);
      return;
    }
    int most = ((PageLimit.FixedRows) limit).rows();
    if (most < query.attributes().pageSizeInForce()) {
      query.attributes().pageSize = most;
    }
    execution.send(query, page -> execution.deliver(page, valuesOf(query)));
  }

  private static void read(Execution<?> execution, Query query, int wanted, PageSizer sizer) {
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
            execution.onWorker(() -> read(execution, execution.seal(List.of()), wanted, sizer));
          } else {
            execution.deliver(page, valuesOf(query));
          }
        });
  }

  private static ByteRow valuesOf(Query query) {
    return query instanceof Query.BoundQuery bound
        ? bound.values()
        : ((Query.TextQuery) query).values();
  }
}
